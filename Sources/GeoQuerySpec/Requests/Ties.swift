import GeoQuery

/// Whether two lists of results differ only where the request leaves a server free.
struct Ties {
  enum Finding {
    /// They are alike, or no tie explains how they differ.
    case unexplained
    /// The same objects come in another order, which is as right.
    case reordered
    /// The limit or the skip cut through a tie, and each list has other objects of it.
    case chosen
    /// Nothing shows whether the objects tie.
    case unknown
  }

  /// A server that can be asked about the objects.
  struct Witness {
    /// Whether it gave the expected list, and not the actual one.
    let isOld: Bool
    let ask: (SpecRequest) -> SpecReply?
  }

  /// So many ids fit in an address.
  private static let maxAsked = 100

  private let request: SpecRequest
  private let outline: RequestOutline
  private let order: ResultOrder

  init(of request: SpecRequest) {
    (self.request, outline) = (request, RequestOutline(request))
    order = ResultOrder(outline)
  }

  private var idKey: String { outline.route?.dialect == .kinvey ? "_id" : "objectId" }

  /// The request with the id as its last sort key, so that nothing ties. Near can have none.
  var definiteRequest: SpecRequest? {
    guard outline.route?.action == .find, !order.isByDistance else { return nil }
    let keys = order.keys + [(idKey, true)]
    guard outline.route?.dialect == .kinvey else {
      return request.setting([
        "order": .string(keys.map { ($0.isAscending ? "" : "-") + $0.path }.joined(separator: ","))
      ])
    }
    return request.setting(["sort": .document(Document(keys.map { ($0.path, $0.isAscending ? 1 : -1) }))])
  }

  /// Without `anyOrder`, a spec pins even the order of a request that asks for none.
  func explain(_ old: [Value], _ new: [Value], anyOrder: Bool, witness: Witness) -> Finding {
    let (oldIDs, newIDs) = (old.compactMap(\.replyID), new.compactMap(\.replyID))
    guard outline.route?.action == .find, anyOrder || outline.definesOrder, oldIDs != newIDs,
      [new.count, Set(oldIDs).count, Set(newIDs).count].allSatisfy({ $0 == old.count })
    else { return .unexplained }
    let disputed = Set(oldIDs).symmetricDifference(newIDs)
    // A server may have a limit of its own, but none below Parse's default.
    let edges =
      (number("skip") ?? 0 > 0 ? [oldIDs[0]] : [])
      + (old.count >= min(number("limit") ?? 100, 100) ? oldIDs.suffix(1) : [])
    guard disputed.isEmpty ? !anyOrder : !edges.isEmpty else { return .unexplained }
    let moved = zip(oldIDs, newIDs).filter { $0 != $1 }
    /// Whether each pair ties, and what only one list has ties with an edge.
    func allTie(_ pairs: some Sequence<(Value, Value)>, among objects: [Value]) -> Bool? {
      guard let list = order.ranks(of: objects) else { return nil }
      let ranks = Dictionary(zip(objects.compactMap(\.replyID), list)) { first, _ in first }
      func tie(_ a: Value, _ b: Value) -> Bool { ranks[a].flatMap { ranks[b].map($0.ties) } == true }
      return pairs.allSatisfy { a, b in
        tie(a, b) && [a, b].allSatisfy { id in !disputed.contains(id) || edges.contains { tie(id, $0) } }
      }
    }
    let tied: Finding = disputed.isEmpty ? .reordered : .chosen
    if let isTied = allTie(moved, among: old + new) {
      guard isTied, !disputed.isEmpty else { return isTied ? tied : .unexplained }
      // The server must at least have what the other one chose.
      let others = (witness.isOld ? newIDs : oldIDs).filter(disputed.contains).prefix(Self.maxAsked)
      return lookUp(Set(others), from: witness) { _ in tied }
    }
    let pairs = moved.prefix(Self.maxAsked)
    return lookUp(Set(pairs.flatMap { [$0, $1] } + edges), from: witness) { objects in
      allTie(pairs, among: objects).map { $0 ? pairs.count == moved.count ? tied : .unknown : .unexplained }
        ?? .unknown
    }
  }

  /// Asks for the matches with these ids, with all their fields. A reply that has others as well proves no absence.
  private func lookUp(_ ids: Set<Value>, from witness: Witness, then judge: ([Value]) -> Finding) -> Finding {
    let test: Value = ["$in": .array(ids.sorted { $0.order(to: $1) < 0 })]
    var filter = outline.parameters[outline.filterKey]?.documentValue ?? Document()
    if filter[idKey] == nil {
      filter[idKey] = test
    } else {
      filter = ["$and": [.document(filter), .document([idKey: test])]]
    }
    var parameters: [String: Value?] = [outline.filterKey: .document(filter), "limit": 1000]
    for name in ["skip", "keys", "excludeKeys", "fields", "include", "includeAll", "count"] {
      parameters[name] = .some(nil)
    }
    guard let reply = witness.ask(request.setting(parameters)), reply.status == 200,
      let objects = reply.body.results
    else { return .unknown }
    let found = objects.filter { $0.replyID.map(ids.contains) == true }
    return found.count == ids.count ? judge(found) : found.count == objects.count ? .unexplained : .unknown
  }

  private func number(_ name: String) -> Int? {
    outline.parameters[name].flatMap { $0.intValue ?? $0.stringValue.flatMap { Int($0) } }
  }
}
