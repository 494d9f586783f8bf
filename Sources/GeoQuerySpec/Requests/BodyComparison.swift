import GeoQuery

/// Where two bodies differ. The order of keys never counts, and `5` equals `5.0`.
struct BodyComparison {
  enum Difference {
    /// `nil` is a field that is absent.
    case value(ReplyPath, expected: Value?, actual: Value?)
    case missing(ReplyPath, Value)
    case extra(ReplyPath, Value)
    /// The first place at which the objects that both sides have come in another order.
    case order(ReplyPath, expected: Value, actual: Value)
  }

  private(set) var differences: [Difference] = []
  private let anyOrder: Bool
  private let root: ReplyPath

  /// `anyOrder` ignores the order of the results: Parse's `results`, or Kinvey's bare list.
  init(expected: Value, actual: Value, anyOrder: Bool, at root: ReplyPath) {
    (self.anyOrder, self.root) = (anyOrder, root)
    compare(expected, actual, at: root)
  }

  private mutating func compare(_ expected: Value?, _ actual: Value?, at path: ReplyPath) {
    switch (expected, actual) {
    case (.document(let old)?, .document(let new)?):
      for (key, value) in old { compare(value, new[key], at: path.appending(.key(key))) }
      for (key, value) in new where old[key] == nil { compare(nil, value, at: path.appending(.key(key))) }
    case (.array(let old)?, .array(let new)?):
      let isResults = path.steps == root.steps || path.steps == root.steps + [.key("results")]
      if isResults, anyOrder || (old + new).allSatisfy({ $0.replyID != nil }) {
        return compare(results: old, new, at: path)
      }
      for index in 0..<max(old.count, new.count) {
        compare(
          index < old.count ? old[index] : nil, index < new.count ? new[index] : nil,
          at: path.appending(.index(index)))
      }
    case (let old?, let new?) where old.order(to: new) == 0: break
    default: differences.append(.value(path, expected: expected, actual: actual))
    }
  }

  /// Pairs the results by their contents or else by their ids, so that one lost object is one difference.
  private mutating func compare(results old: [Value], _ new: [Value], at path: ReplyPath) {
    var partners = [Int?](repeating: nil, count: old.count)
    var unpaired = Set(new.indices)
    let identities: [(Value) -> Value?] = [{ $0.canonical }, { $0.replyID }]
    for identity in identities {
      var candidates = Dictionary(grouping: unpaired.sorted(by: >)) { identity(new[$0]) }
      for index in old.indices where partners[index] == nil {
        guard let key = identity(old[index]), let partner = candidates[key]?.popLast() else { continue }
        partners[index] = partner
        unpaired.remove(partner)
      }
    }
    func place(_ index: Int) -> ReplyPath { path.appending(.index(index)) }
    differences += old.indices.filter { partners[$0] == nil }.map { .missing(place($0), old[$0]) }
    differences += unpaired.sorted().map { .extra(place($0), new[$0]) }
    let pairs = old.indices.compactMap { index in partners[index].map { (old: index, new: $0) } }
    if !anyOrder, let (pair, found) = zip(pairs, pairs.map(\.new).sorted()).first(where: { $0.new != $1 }) {
      differences.append(.order(place(pair.old), expected: old[pair.old], actual: new[found]))
    }
    for pair in pairs { compare(old[pair.old], new[pair.new], at: place(pair.old)) }
  }
}

extension Value {
  /// The id of an object in Parse's or Kinvey's reply.
  var replyID: Value? { documentValue.flatMap { $0["objectId"] ?? $0["_id"] } }

  /// The value with its keys sorted and its whole numbers in one type, so that `==` tells what agrees.
  var canonical: Value {
    switch self {
    case .array(let items): .array(items.map(\.canonical))
    case .document(let fields):
      .document(Document(fields.sorted { $0.key < $1.key }.map { ($0.key, $0.value.canonical) }))
    default: intValue.map { Value($0) } ?? self
    }
  }
}

extension Value {
  /// The reply without the results that have these ids.
  func droppingResults(_ ids: Set<Value>) -> Value {
    let kept = Value.array((results ?? []).filter { $0.replyID.map(ids.contains) != true })
    guard var fields = documentValue else { return kept }
    fields["results"] = kept
    return .document(fields)
  }
}
