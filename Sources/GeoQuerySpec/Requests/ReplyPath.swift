import GeoQuery

/// A place in a reply's body, such as `results[3].owner.name`.
package struct ReplyPath: Sendable, CustomStringConvertible {
  enum Step: Equatable {
    case key(String)
    case index(Int)
  }

  private(set) var steps: [Step] = []

  init() {}

  /// Reads a pattern for the places to ignore. It matches the end of a path, so `updatedAt` is that field of
  /// any object. `*` is any key. A list's index may be left out, or written `[]` or `[*]`, to mean each item.
  package init(pattern: String) throws(QueryError) {
    var rest = pattern[...]
    while let match = rest.prefixMatch(of: /\.?([^.\[\]]+)|\[(\d*|\*)\]/) {
      if let key = match.1 { steps.append(.key(String(key))) }
      if let index = match.2.flatMap({ Int($0) }) { steps.append(.index(index)) }
      rest = rest[match.range.upperBound...]
    }
    guard rest.isEmpty, !steps.isEmpty else {
      throw QueryError(
        .argument, "\(pattern.quoted) is no path", hint: "write updatedAt, or results[*].owner.name")
    }
  }

  func appending(_ step: Step) -> ReplyPath {
    var path = self
    path.steps.append(step)
    return path
  }

  /// Whether a secret stands here, by any key on the way.
  var textPlace: TextPlace {
    for case .key(let key) in steps where key.namesSecret { return .secret(name: key) }
    return .value
  }

  package var description: String {
    let text = steps.map { step in
      switch step {
      case .key(let key): ".\(key)"
      case .index(let index): "[\(index)]"
      }
    }
    return steps.isEmpty ? "body" : String(text.joined().trimmingPrefix("."))
  }

  /// Whether this pattern matches the end of `path`.
  fileprivate func matches(_ path: ReplyPath) -> Bool {
    var rest = path.steps[...]
    for (offset, step) in steps.reversed().enumerated() {
      if case .key(let wanted) = step {
        while offset > 0, case .index? = rest.last { rest.removeLast() }
        guard case .key(let key)? = rest.popLast(), wanted == "*" || wanted == key else { return false }
      } else if rest.popLast() != step {
        return false
      }
    }
    return true
  }
}

extension Value {
  /// The value without the fields that the patterns match. An item of a list that one matches becomes null.
  func removing(_ patterns: [ReplyPath], at path: ReplyPath = ReplyPath()) -> Value {
    func child(_ value: Value, at step: ReplyPath.Step) -> Value? {
      let path = path.appending(step)
      return patterns.contains { $0.matches(path) } ? nil : value.removing(patterns, at: path)
    }
    switch self {
    case _ where patterns.isEmpty: return self
    case .array(let items): return .array(items.enumerated().map { child($1, at: .index($0)) ?? .null })
    case .document(let fields):
      return .document(
        Document(fields.compactMap { key, value in child(value, at: .key(key)).map { (key, $0) } }))
    default: return self
    }
  }
}
