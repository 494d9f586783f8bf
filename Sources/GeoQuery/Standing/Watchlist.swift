/// What ``StandingQueries`` does, with slot numbers for keys, so that it is compiled once for every type of key.
struct Watchlist {
  private struct Entry {
    let prepared: PreparedQuery
    let placement: QueryIndex.Placement
    let readsClock: Bool
  }

  /// How one query took a change.
  enum Outcome {
    case enter, update, leave
    case failure(QueryError)
  }

  private var entries: [Entry?] = []
  private var freeSlots: [Int] = []
  private var index = QueryIndex()

  /// Returns the query's slot, which is at most the number of slots before.
  mutating func insert(_ query: Query, under policy: Policy?) throws(QueryError) -> Int {
    try query.validate()
    var written = query.written
    if let part = written.skip > 0 ? "skip" : written.limit != nil ? "limit" : nil {
      throw QueryError(
        .unsupported, "a standing query cannot have a \(part), since that depends on other documents",
        hint: "remove the \(part)")
    }
    let policy = Policy.both(query.policy, policy)?.withoutPaging
    // The policy still checks the parts that play no role.
    if let policy { _ = try written.restricted(by: policy) }
    (written.sort, written.projection, written.wantsCount) = ([], nil, false)
    let prepared = try PreparedQuery(policy.map(written.restricted(by:)) ?? written)
    let slot = freeSlots.popLast() ?? entries.count
    if slot == entries.count { entries.append(nil) }
    entries[slot] = Entry(
      prepared: prepared, placement: index.insert(prepared, as: slot), readsClock: written.readsClock)
    return slot
  }

  mutating func remove(_ slot: Int) {
    guard let entry = entries[slot].take() else { return }
    index.remove(slot, from: entry.placement)
    freeSlots.append(slot)
  }

  /// Tells `report` of each query that matches either document, or fails on one.
  func change(
    from old: Document?, to new: Document?, timeLimit: Duration?, report: (_ slot: Int, Outcome) -> Void
  ) throws(QueryError) {
    var (before, after) = (
      try Subject(old, in: index, of: entries.indices), try Subject(new, in: index, of: entries.indices)
    )
    var now: Value?
    while case let slot = max(before.slots.last ?? -1, after.slots.last ?? -1), slot >= 0 {
      let (couldMatch, canMatch) = (before.take(slot), after.take(slot))
      guard var query = entries[slot]?.prepared else { continue }
      do throws(QueryError) {
        if entries[slot]?.readsClock == true {
          let time = now ?? ExpressionScope.now
          (now, query) = (time, try PreparedQuery(query.query.read(at: time)))
        }
        let budget = query.matcher.canFail ? timeLimit.map { Budget($0) } : nil
        let matched = couldMatch ? try before.matches(query, within: budget) : false
        let matches = canMatch ? try after.matches(query, within: budget) : false
        if matched || matches { report(slot, !matched ? .enter : matches ? .update : .leave) }
      } catch {
        report(slot, .failure(error))
      }
    }
  }
}

/// One side of a change, and the queries that it could match.
private struct Subject {
  private let document: Document
  /// In rising order.
  private(set) var slots: [Int] = []
  /// If it has no `_id`, a find looks for its location, and so this asks one.
  private var collection: LocalCollection?
  /// Shared, so that a shape in the document is checked once.
  private var context = MatchContext(budget: nil)

  init(_ document: Document?, in index: QueryIndex, of everySlot: Range<Int>) throws(QueryError) {
    self.document = document ?? Document()
    guard let document else { return }
    try document.requireShallow()
    index.appendSlots(for: document.packed, to: &slots)
    if document.packed["_id"] == nil {
      let collection = LocalCollection([document]).withoutIndexes
      self.collection = collection
      if let located = try? collection.onlyDocument(locatedAt: index.geoFields) {
        if located != document { located.withPacked { index.appendSlots(for: $0, to: &slots) } }
      } else {
        // Each query that needs the location then fails by itself.
        slots = Array(everySlot)
      }
    }
    slots.sort()
  }

  /// Whether `slot`, which none is above, is among the slots. It is then no longer.
  mutating func take(_ slot: Int) -> Bool {
    let count = slots.count
    while slots.last == slot { slots.removeLast() }
    return slots.count < count
  }

  mutating func matches(_ query: PreparedQuery, within budget: Budget?) throws(QueryError) -> Bool {
    if let collection, !query.query.geoFields.isEmpty {
      return try collection.search(for: query.query, result: .count, within: budget).total() > 0
    }
    guard let budget else { return try query.distance(ifMatching: document.packed, in: &context) != nil }
    defer { withExtendedLifetime(budget) {} }
    var own = MatchContext(budget: budget)
    return try query.distance(ifMatching: document.packed, in: &own) != nil
  }
}

extension LocalCollection {
  /// Its document, with the location that a find would take for each of `fields`.
  ///
  /// - Throws: `invalid-data` if that is in doubt, or cannot be read.
  fileprivate func onlyDocument(locatedAt fields: [FieldPath]) throws(QueryError) -> Document {
    var located = documents[0]
    for field in fields {
      let anywhere = Condition.within(.disc(center: PlanarPoint(x: 0, y: 0), radius: 360))
      let search = try search(for: Query(root: .field(field, [anywhere])), result: .count)
      _ = try search.total()
      guard case let meant = search.schema.field(meantBy: field),
        meant != field || !search.schema.derived.isEmpty,
        let whole = read(as: search.schema).documents.first
      else { continue }
      let places = CompiledPath(meant).values(in: whole.packed).map(whole.value(of:))
      located[field.root] = field.parts.dropFirst().reversed().reduce(
        places.count == 1 ? places[0] : .array(places)
      ) { [$1: $0] }
    }
    return located
  }
}
