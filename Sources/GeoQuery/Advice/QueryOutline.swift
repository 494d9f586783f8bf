extension Query: CustomStringConvertible {
  /// The query in plain words, a node a line, as in ``Explanation/tree``. Safe to print on a terminal.
  public var description: String {
    QueryOutline(self).lines.map(\.escapingControlCharacters).joined(separator: "\n")
  }
}

extension Filter: CustomStringConvertible {
  /// The filter in plain words, a node a line.
  public var description: String {
    var query = Query()
    do { query.root = try root() } catch { query.builderError = error }
    return query.description
  }
}

/// A query as indented lines of plain words.
struct QueryOutline {
  private(set) var lines: [String] = []

  init(_ query: Query, followedBy stages: [Pipeline.Stage] = []) {
    if let builderError = query.builderError { add("invalid: \(builderError.message)", at: 0) }
    if let near = query.near { add(near.phrase, at: 0) }
    let filter = query.clientFilter
    if !filter.isOnlyNearOrNothing {
      add(filter, at: 0)
    } else if query.near == nil, query.builderError == nil {
      add("every document", at: 0)
    }
    if let required = query.restriction?.policy.requirements, !required.isEmpty {
      add("required by the policy", at: 0)
      for node in required { add(node, at: 1) }
    }
    if !query.sort.isEmpty { add(Self.phrase(for: query.sort), at: 0) }
    if query.skip > 0 { add("skip \(query.skip)", at: 0) }
    if let limit = query.limit { add("limit \(limit)", at: 0) }
    if let projection = query.projection { add(projection.phrase, at: 0) }
    if query.wantsCount { add("count the matches too", at: 0) }
    for stage in stages { add(stage) }
  }

  private static func phrase(for keys: [SortKey]) -> String {
    "sort by "
      + keys.map { $0.path.shown + ($0.isAscending ? " ascending" : " descending") }.joined(separator: ", ")
  }

  private mutating func add(_ stage: Pipeline.Stage, at level: Int = 0) {
    let phrase =
      switch stage {
      case .nearOutput(let output):
        "put the distance" + (output.multiplier.map { ", times \($0.shortText)," } ?? "")
          + " in \(output.distanceField.shown)"
          + (output.locationField.map { ", and the location in \($0.shown)" } ?? "")
      case .match: "keep those where"
      case .sort(let keys): Self.phrase(for: keys)
      case .skip(let count): "skip \(count)"
      case .limit(let count): "limit \(count)"
      case .project(let projection), .set(let projection): projection.phrase
      case .unwind(let unwind):
        "give a document for each element of \(unwind.path.shown)"
          + (unwind.keepsEmpty ? ", or one if it has none" : "")
      case .join(let join):
        "put in \(join.output.shown) the documents of \(join.collection.quoted)"
          + (join.keys.map { " whose \($0.foreign.shown) is this one's \($0.local.shown)" } ?? "")
      case .group(let group):
        "group by \(group.key.description.abbreviated)"
          + group.outputs.map {
            ", with \($0.name) = \($0.accumulator.rawValue) of \($0.operand.description.abbreviated)"
          }.joined()
      case .facet: "make one document of these results"
      case .replaceRoot(let expression): "replace each by \(expression.description.abbreviated)"
      case .count(let key): "count them as \(key.shown)"
      case .distinct(let path): "list the different values of \(path.shown)"
      }
    add("then " + phrase, at: level)
    if case .match(let filter) = stage { add(filter, at: level + 1) }
    if case .join(let join) = stage, join.pipeline != Pipeline() {
      for line in QueryOutline(join.pipeline.source, followedBy: join.pipeline.stages).lines {
        add(line, at: level + 1)
      }
    }
    for facet in stage.facets {
      add(facet.name, at: level + 1)
      for stage in facet.stages { add(stage, at: level + 2) }
    }
  }

  private mutating func add(_ text: String, at level: Int) {
    lines.append(String(repeating: "  ", count: level) + text)
  }

  private mutating func add(_ node: FilterNode, at level: Int) {
    if case .field(let path, let conditions) = node { return add(conditions, of: path.shown, at: level) }
    if case .itself(let conditions) = node { return add(conditions, of: "it", at: level) }
    if case .expression(let test) = node { return add("\(test.description.abbreviated) is true", at: level) }
    let operands = node.isConjunction ? node.operands?.filter { !$0.isOnlyNearOrNothing } : node.operands
    guard let operands, !operands.isEmpty else { return add(node.emptyPhrase, at: level) }
    if operands.count == 1, !node.isNegation { return add(operands[0], at: level) }
    add(
      node.isConjunction ? "all of" : !node.isNegation ? "any of" : operands.count == 1 ? "not" : "none of",
      at: level)
    for operand in operands { add(operand, at: level + 1) }
  }

  private mutating func add(_ conditions: [Condition], of subject: String, at level: Int) {
    let inner = conditions.count > 1 ? level + 1 : level
    if inner > level { add("all of", at: level) }
    for condition in conditions {
      if case .not(let negated) = condition {
        add("not", at: inner)
        add(negated, of: subject, at: inner + 1)
      } else if condition.isGroup {
        add(condition.elementTests, of: subject, at: inner)
      } else {
        add(subject + " " + condition.phrase, at: inner)
      }
    }
  }

  private mutating func add(_ tests: [FilterNode], of subject: String, at level: Int) {
    let inner = tests.count > 1 ? level + 1 : level
    if inner > level { add("all of", at: level) }
    for test in tests {
      add(subject + " has an element where", at: inner)
      add(test, at: inner + 1)
    }
  }
}

extension FilterNode {
  fileprivate var isConjunction: Bool { if case .and = self { true } else { false } }

  fileprivate var isNegation: Bool { if case .nor = self { true } else { false } }

  fileprivate var emptyPhrase: String { if case .or = self { "no document" } else { "every document" } }

  fileprivate var isOnlyNearOrNothing: Bool {
    switch self {
    case .and(let nodes, _): nodes.allSatisfy { $0.isOnlyNearOrNothing }
    case .or(let nodes): nodes.count == 1 && nodes[0].isOnlyNearOrNothing
    case .nearPlace: true
    case .field, .itself, .nor, .expression: false
    }
  }
}
