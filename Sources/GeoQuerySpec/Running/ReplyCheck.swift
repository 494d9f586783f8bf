import GeoQuery

/// Compares a reply with what a spec expects, and describes the differences without revealing secrets.
struct ReplyCheck {
  private static let maxShownDifferences = 8
  private static let maxShownLength = 200
  /// Parse's codes for a hidden object, a refused operation and a bad session.
  private static let accessCodes: [Value] = [101, 119, 209]

  private let outline: RequestOutline
  private let options: RunOptions
  private(set) var failures: [String] = []
  /// What the request uses, and access control if the differences point to it.
  private(set) var features: Set<RequestOutline.Feature>

  /// `request` and `expected` have their variables expanded.
  init(_ reply: SpecReply, to request: SpecRequest, expected: ExpectedReply, options: RunOptions) {
    outline = RequestOutline(request)
    self.options = options
    features = outline.features
    if let status = expected.status, status != reply.status {
      fail("status", expected: "\(status)", reply, actual: "\(reply.status)")
    } else if let code = expected.code, code.order(to: reply.code ?? .null) != 0 {
      fail("code", expected: shown(code), reply, actual: reply.code.map { shown($0) } ?? "none")
    } else if let body = expected.body {
      check(reply.body, against: body, anyOrder: expected.anyOrder)
    }
    let isRefusal =
      [expected.status ?? 0, reply.status].contains(where: [401, 403].contains)
      || Self.accessCodes.contains { $0 == expected.code || $0 == reply.code }
    if isRefusal { features.insert(.accessControl) }
  }

  private mutating func fail(_ key: String, expected: String, _ reply: SpecReply, actual: String) {
    let detail = (300..<400).contains(reply.status) ? "a redirect, which is not followed" : shown(reply.body)
    failures.append("\(key)\n  expected: \(expected)\n  actual:   \(actual), \(detail)")
  }

  private mutating func check(_ actual: Value, against expected: Value, anyOrder: Bool) {
    var hasPlaceholder = false
    _ = expected.mappingText { text, _ in
      hasPlaceholder = hasPlaceholder || text == Variables.placeholder
      return text
    }
    let actual = hasPlaceholder ? options.variables.maskingOtherTokens(in: actual) : actual
    let differences = BodyComparison(
      expected: expected.removing(options.ignoredPaths), actual: actual.removing(options.ignoredPaths),
      anyOrder: anyOrder
    ).differences
    guard !differences.isEmpty else { return }
    var lines = differences.prefix(Self.maxShownDifferences).map(line(for:))
    if differences.count > lines.count { lines.append("and \(differences.count - lines.count) more") }
    failures.append((["body"] + lines.map(\.escapingControlCharacters)).joined(separator: "\n  "))
    if differences.contains(where: pointsToAccessControl) { features.insert(.accessControl) }
  }

  private func line(for difference: BodyComparison.Difference) -> String {
    switch difference {
    case .value(let path, let expected, let actual):
      let (old, new) = (
        expected.map { shown($0, key: path.lastKey) }, actual.map { shown($0, key: path.lastKey) }
      )
      return "\(path): expected \(old ?? "nothing"), actual \(new ?? "nothing")"
    case .missing(let path, let object): return "\(path): missing \(label(of: object))"
    case .extra(let path, let object): return "\(path): extra \(label(of: object))"
    case .order(let path, let expected, let actual):
      return "\(path): in another order: expected \(label(of: expected)), actual \(label(of: actual))"
    }
  }

  private func label(of object: Value) -> String {
    shown(object.replyID ?? object) + (outline.place(of: object).map { " (\($0))" } ?? "")
  }

  private func shown(_ value: Value, key: String = "") -> String {
    let text = options.variables.concealing(options.variables.maskingOtherTokens(in: value, key: key)).yaml
    return text.count > Self.maxShownLength ? text.prefix(Self.maxShownLength) + "…" : text
  }

  /// A permission differs, or an object that has permissions came or went.
  private func pointsToAccessControl(_ difference: BodyComparison.Difference) -> Bool {
    let keys = ["ACL", "_acl"]
    switch difference {
    case .value(let path, _, _): return keys.contains { path.steps.contains(.key($0)) }
    case .missing(_, let object), .extra(_, let object):
      return keys.contains { object.documentValue?[$0] != nil }
    case .order: return false
    }
  }
}
