extension AllowedFields {
  /// The error for a query that would `verb` a field that is not allowed.
  func refusal(to verb: String, _ name: String) -> QueryError {
    let names = ["_id"] + paths.map(\.text)
    let listed = names.prefix(20).map(\.abbreviated).joined(separator: ", ") + (names.count > 20 ? ", …" : "")
    return .breach(
      of: "fields", "a query may not \(verb) \(name.quoted)",
      hint: name.didYouMean(among: names)
        ?? "the allowed fields are \(listed)")
  }

  /// The projection that returns what `written` asks for and nothing that is hidden. It always includes, since an
  /// exclusion would return any field that it does not list.
  func confining(_ written: Projection?) throws(QueryError) -> Projection? {
    let entries = written?.entries ?? []
    var kept = try written?.isInclusion == true ? confining(included: entries) : complement(of: entries)
    if !kept.contains(where: { $0.action.decidesInclusion || $0.path.isWithin(.id) }) {
      kept.insert(Projection.Entry(.id, .include, isImplied: true), at: 0)
    }
    // Without `_id`, what is left can read as an exclusion, as a lone `$slice` does.
    guard let projection = try Projection(kept), projection.isInclusion else {
      throw .breach(
        of: "fields", "the projection includes no field that a query may return", hint: "keep _id")
    }
    return projection
  }

  /// A distance under a new top-level name shows nothing of what is stored there.
  private func allows(_ entry: Projection.Entry) -> Bool {
    allows(entry.path) || entry.action == .distance && entry.path.parts.count == 1
  }

  private func confining(included entries: [Projection.Entry]) throws(QueryError) -> [Projection.Entry] {
    var kept: [Projection.Entry] = []
    for entry in entries {
      if allows(entry) {
        kept.append(entry)
      } else if entry.isImplied {
        kept += paths.filter { $0.isWithin(entry.path) }.map {
          Projection.Entry($0, .include, isImplied: true)
        }
      } else {
        throw refusal(to: "return", entry.path.text)
      }
    }
    return kept
  }

  private func complement(of entries: [Projection.Entry]) throws(QueryError) -> [Projection.Entry] {
    guard !entries.isEmpty else { return paths.map { Projection.Entry($0, .include, isImplied: true) } }
    let excluded = entries.filter { $0.action == .exclude }.map(\.path)
    let shaped = try confining(included: entries.filter { $0.action != .exclude && $0.action != .include })
    let named = excluded + shaped.map(\.path)
    let whole = Set(paths + [.id])
    if let part = named.first(where: { allows($0) && !whole.contains($0) }) {
      throw .breach(
        of: "fields",
        "a query may not exclude or cut \(part.text.quoted), which is only part of an allowed field",
        hint: "list the fields to return instead")
    }
    let unwanted = AllowedFields(named)
    return paths.filter { !unwanted.allows($0) }.map { Projection.Entry($0, .include, isImplied: true) }
      + shaped + (excluded.contains(.id) ? [Projection.Entry(.id, .exclude)] : [])
  }
}

extension Projection.Action {
  /// Whether it makes a projection drop the fields that it does not name, whatever its other entries are.
  fileprivate var decidesInclusion: Bool { if case .constant = self { true } else { self == .include } }
}
