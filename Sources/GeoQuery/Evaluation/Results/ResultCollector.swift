/// Orders matches as they come, by the sort or else by distance, with ties in the order of their positions.
///
/// With a limit it keeps only the top rows, so its memory does not grow with the source.
package struct ResultCollector {
  private struct Entry {
    let document: Document
    let hit: Hit
    /// Decides most comparisons: see ``Sorter/lead(of:)``.
    let lead: Double
  }

  private let prepared: PreparedQuery
  private let sorter: Sorter?
  private let needed: Int
  /// The number of parts in a sort key.
  private let width: Int
  private var entries: [Entry] = []
  /// The entries' sort keys, one after another. They point into the entries' documents.
  private var keys: [Sorter.Key] = []
  /// Whether the first `needed` entries are in order, so a document that sorts after the last one can be skipped.
  private var isFull = false

  package init(_ prepared: PreparedQuery) {
    (self.prepared, sorter) = (prepared, prepared.sorter)
    (needed, width) = (prepared.resultsNeeded, prepared.sorter?.width ?? 0)
    entries.reserveCapacity(16)
    keys.reserveCapacity(16 * width)
  }

  /// Takes a matching document. They may come in any order.
  package mutating func add(_ document: Document, position: Int, distance: Double) throws(QueryError) {
    try add(document, at: Hit(distance: distance, row: position))
  }

  mutating func add(_ document: Document, at hit: Hit) throws(QueryError) {
    guard needed > 0 else { return }
    var lead = hit.distance
    if let sorter {
      try sorter.appendKey(of: document.packed, to: &keys)
      lead = sorter.lead(of: keys[keys.count - width])
    }
    entries.append(Entry(document: document, hit: hit, lead: lead))
    if isFull, !precedes(entries.count - 1, needed - 1) {
      entries.removeLast()
      keys.removeLast(width)
    } else if entries.count - needed >= max(needed, 64) {
      let kept = try ranking()
      keys = kept.flatMap { keys[$0 * width..<($0 + 1) * width] }
      entries = kept.map { entries[$0] }
      isFull = true
    }
  }

  /// The results, after skip, limit and projection.
  package func results() throws(QueryError) -> [Match] {
    try ranking().dropFirst(prepared.query.skip).map { index throws(QueryError) in
      try prepared.match(
        entries[index].document, position: entries[index].hit.row, distance: entries[index].hit.distance)
    }
  }

  /// The results, after skip and limit.
  func hits() throws(QueryError) -> [Hit] {
    try ranking().dropFirst(prepared.query.skip).map { entries[$0].hit }
  }

  private func ranking() throws(QueryError) -> ArraySlice<Int> {
    try Array(entries.indices).sorted(within: prepared.budget) { precedes($0, $1) }.prefix(needed)
  }

  @inline(__always)
  private func precedes(_ a: Int, _ b: Int) -> Bool {
    let (first, second) = (entries[a].lead, entries[b].lead)
    return abs(first - second) > 0 ? first < second : precedesInFull(a, b)
  }

  private func precedesInFull(_ a: Int, _ b: Int) -> Bool {
    guard let sorter else { return entries[a].hit < entries[b].hit }
    let order = sorter.order(keys, at: a * sorter.width, keys, at: b * sorter.width)
    return order != 0 ? order < 0 : entries[a].hit.row < entries[b].hit.row
  }
}

extension Array {
  /// Sorts, and ends with `limit` once `budget` is spent.
  @inline(__always)
  consuming func sorted(within budget: Budget?, by precedes: (Element, Element) -> Bool) throws(QueryError)
    -> [Element]
  {
    var comparisons = 0
    try? sort { a, b in
      comparisons &+= 1
      if comparisons & 0xFFFF == 0 { try budget?.check() }
      return precedes(a, b)
    }
    if comparisons > 0xFFFF { try budget?.check() }
    return self
  }
}
