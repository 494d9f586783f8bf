extension Query {
  /// What is worth finding out about the fields that the query's author named, in the order of the warnings.
  ///
  /// - Parameter hasMatch: Whether some document is known to match, which answers most questions.
  func surveyQuestions(hasMatch: Bool = false) -> [SurveyQuestion] {
    var list = QuestionList()
    if let near { list.add(near.path, space: near.space, isProven: hasMatch) }
    list.add(clientFilter, isProven: hasMatch)
    for key in sort { list.add(key.path) }
    for test in clientFilter.expressions { test.forEachPath { path, _ in list.add(path) } }
    for path in laterPaths { list.add(path) }
    for entry in projection?.entries ?? [] where !entry.isImplied && !entry.isComputed && entry.path != .id {
      list.add(entry.path)
    }
    if !hasMatch { list.addTypes(testedBy: clientFilter, inside: []) }
    let isInOrder = zip(list.questions, list.questions.dropFirst()).allSatisfy {
      $0.topic.rank <= $1.topic.rank
    }
    return isInOrder ? list.questions : list.questions.sorted { $0.topic.rank < $1.topic.rank }
  }
}

extension SurveyQuestion.Topic {
  fileprivate var rank: Int {
    switch self {
    case .order: 0
    case .presence: 1
    case .location: 2
    case .types: 3
    }
  }
}

private struct QuestionList {
  /// Looking costs time on every document, so a huge query has only its first fields looked for.
  private static var capacity: Int { 192 }
  private static var longestName: Int { 1024 }

  private(set) var questions: [SurveyQuestion] = []

  init() { questions.reserveCapacity(8) }

  private mutating func ask(_ topic: SurveyQuestion.Topic, about path: FieldPath) {
    guard questions.count < Self.capacity, path.text.utf8.count <= Self.longestName else { return }
    let question = SurveyQuestion(path: path, topic: topic)
    let isAsked = questions.contains {
      ($0.topic == topic || $0.isAboutPresence && question.isAboutPresence) && $0.path == path
    }
    if !isAsked { questions.append(question) }
  }

  /// - Parameters:
  ///   - space: Where the field's location is tested, if it is.
  ///   - isProven: Whether a matching document must have the field, with a location if one is tested.
  mutating func add(_ path: FieldPath, space: Space? = nil, isProven: Bool = false) {
    if space != nil { ask(.order, about: path) }
    guard !isProven else { return }
    ask(.presence(isLocation: space != nil), about: path.withoutFinalPositions)
    if let space, !path.hasPosition { ask(.location(isOnSphere: space == .sphere), about: path) }
  }

  /// - Parameter isProven: Whether some document is known to pass `node`.
  mutating func add(_ node: FilterNode, isProven: Bool) {
    if case .and(let nodes, _) = node {
      for node in nodes { add(node, isProven: isProven) }
    } else if isProven, case .field(let path, let conditions) = node, conditions.allSatisfy(\.needsValue) {
      add(path, space: conditions.lazy.compactMap(\.space).first, isProven: true)
    } else {
      node.forEachCondition { place, condition in
        if let path = Self.path(to: place) { add(path, space: condition.space) }
      }
    }
  }

  /// Skips negations, since a test that nothing can pass lets more through there.
  mutating func addTypes(testedBy node: FilterNode, inside outer: [FieldPath]) {
    switch node {
    case .and(let nodes, _), .or(let nodes): for node in nodes { addTypes(testedBy: node, inside: outer) }
    case .nor, .nearPlace, .expression: break
    case .itself(let conditions):
      if let array = FieldPlace(elementsOf: outer) { addTypes(testedBy: conditions, at: array) }
    case .field(let path, let conditions): addTypes(testedBy: conditions, at: FieldPlace(path, inside: outer))
    }
  }

  private mutating func addTypes(testedBy conditions: [Condition], at place: FieldPlace) {
    for condition in conditions {
      if let types = condition.matchableTypes, let path = Self.path(to: place), !path.hasPosition {
        ask(.types(types), about: path)
      }
      for test in condition.elementTests { addTypes(testedBy: test, inside: place.segments) }
    }
  }

  private static func path(to place: FieldPlace) -> FieldPath? {
    place.outer.isEmpty
      ? place.path : try? FieldPath(String(decoding: place.leadingBytes(longestName + 1), as: UTF8.self))
  }
}

extension Near {
  var space: Space { if case .planar = measure { .plane } else { .sphere } }
}

extension Condition {
  /// Where it tests a location, if it does.
  var space: Space? {
    if case .within(.circle) = self { return .sphere }
    if geometry != nil { return .sphere }
    return if case .within = self { .plane } else { nil }
  }

  /// Whether a document without the field is sure to fail.
  fileprivate var needsValue: Bool { space != nil || matchableTypes != nil }

  /// The types that a value needs in order to pass. `nil` if the test ignores types or matches null.
  var matchableTypes: ValueTypes? {
    switch self {
    case .compare(.notEqual, _, _): return nil
    case .equals(let value), .compare(_, let value, _): return ValueTypes(matching: value)
    case .matches: return [.text, .pattern]
    case .modulo: return .number
    case .oneOf(let members), .allOf(let members):
      var types = ValueTypes()
      for member in members {
        guard let more = member.condition.matchableTypes else { return nil }
        types.formUnion(more)
      }
      return types.isEmpty ? nil : types
    case .noneOf, .allElements, .element, .exists, .size, .type, .bits, .not, .within, .intersects: return nil
    }
  }
}

extension FieldPath {
  /// `tags` for `tags.5`: an array that is short is not a field that is unknown.
  fileprivate var withoutFinalPositions: FieldPath {
    guard text.utf8.last?.isDigit == true else { return self }
    var parts = parts
    while parts.count > 1, parts.last?.utf8.allSatisfy(\.isDigit) == true { parts.removeLast() }
    return (try? FieldPath(parts.joined(separator: "."))) ?? self
  }

  var hasPosition: Bool {
    text.utf8.contains(where: \.isDigit) && parts.dropFirst().contains { $0.utf8.allSatisfy(\.isDigit) }
  }
}
