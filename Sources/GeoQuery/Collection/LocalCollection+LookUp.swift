extension LocalCollection {
  /// The most entries of an index that a look-up reads. More are worth the planner's prefetching.
  private static var fewEntries: Int { 8 }

  /// The rows that answer `lookUp`, if they are few and the field's index exists.
  func entries(for lookUp: LookUp) -> ArraySlice<IndexEntry>? {
    guard rows.tooDeepCount == 0, let parts = indexes?.existingHashIndex(at: lookUp.path, of: rows)?.parts,
      parts.count == 1
    else { return nil }
    let segment = parts[0].segment
    let entries = segment.entries(withDigest: lookUp.key.digest)
    guard entries.count <= Self.fewEntries else { return nil }
    // The planner sorts out the rare entry that repeats a row, or belongs to another key.
    var lastRow = -1
    for entry in entries {
      var isEqual = false
      segment.path.forEachKey(in: rows.documents[entry.row].packed) {
        isEqual = isEqual || $0.order(to: lookUp.key) == 0
      }
      guard isEqual, entry.row != lastRow else { return nil }
      lastRow = entry.row
    }
    return entries.prefix(lookUp.limit)
  }
}
