import GeoQuery

/// Compares a reply with what a spec expects, and describes the differences without revealing secrets.
struct ReplyCheck {
  private static let maxShownDifferences = 8
  private static let maxShownLength = 200
  /// Parse's codes for a hidden object, a refused operation and a bad session.
  private static let accessCodes: [Value] = [101, 119, 209]

  private let outline: RequestOutline
  private let options: RunOptions
  private let witness: Ties.Witness
  private(set) var failures: [String] = []
  /// Each difference without its place in a list, which moves as live data changes.
  private(set) var faults = Set<String>()
  /// What ties made of the results, where they leave the replies undecided.
  private(set) var openTie: Ties.Finding?
  /// What the request uses, and access control if the differences point to it.
  private(set) var features: Set<RequestOutline.Feature>

  /// `request` and `expected` have their variables expanded.
  init(
    _ reply: SpecReply, to request: SpecRequest, expected: ExpectedReply, options: RunOptions,
    witness: Ties.Witness
  ) {
    (outline, self.options, self.witness) = (RequestOutline(request), options, witness)
    features = outline.features
    if let status = expected.status, status != reply.status {
      fail("status", expected: "\(status)", reply, actual: "\(reply.status)")
    } else if let code = expected.code, code.order(to: reply.code ?? .null) != 0 {
      fail("code", expected: shown(code), reply, actual: reply.code.map { shown($0) } ?? "none")
    } else if let body = expected.body, body != reply.body {
      check(reply.body, against: body, to: request, anyOrder: expected.anyOrder)
    }
    let isRefusal =
      [expected.status ?? 0, reply.status].contains(where: [401, 403].contains)
      || Self.accessCodes.contains { $0 == expected.code || $0 == reply.code }
    if isRefusal { features.insert(.accessControl) }
  }

  /// Why the replies may both be right, unless they fail.
  var doubt: String? {
    openTie.map {
      $0 == .chosen
        ? "the limit or the skip leaves a server free to choose among objects that tie"
        : "the results differ, and nothing shows whether they tie"
    }
  }

  private mutating func fail(_ key: String, expected: String, _ reply: SpecReply, actual: String) {
    let detail = (300..<400).contains(reply.status) ? "a redirect, which is not followed" : shown(reply.body)
    failures.append("\(key)\n  expected: \(expected)\n  actual:   \(actual), \(detail)")
    faults.insert("\(key) \(expected) \(actual)")
  }

  private mutating func check(
    _ actual: Value, against expected: Value, to request: SpecRequest, anyOrder: Bool
  ) {
    var (expected, actual) = (expected, actual)
    if let mask = Mask(usedIn: expected) {
      (expected, actual) = (
        mask.applied(to: expected, options.variables), mask.applied(to: actual, options.variables)
      )
    }
    var differences: [BodyComparison.Difference] = []
    if let reads = request.batch, let old = expected.arrayValue, let new = actual.arrayValue,
      old.count == reads.count, new.count == reads.count
    {
      for (index, read) in reads.enumerated() {
        let bodies = [old[index], new[index]].map {
          $0.value(at: "success") ?? $0.value(at: "error.code") ?? $0
        }
        differences += self.differences(
          bodies[0], bodies[1], to: read, anyOrder: anyOrder && !RequestOutline(read).definesOrder,
          at: ReplyPath().appending(.index(index)))
      }
    } else {
      differences = self.differences(expected, actual, to: request, anyOrder: anyOrder, at: ReplyPath())
    }
    guard !differences.isEmpty else { return }
    let all = differences.prefix(1000).map(line(for:))
    faults = Set(
      all.map { line in line.prefix { $0 != ":" }.filter { !$0.isNumber } + line.drop { $0 != ":" } })
    var lines = Array(all.prefix(Self.maxShownDifferences))
    if differences.count > lines.count { lines.append("and \(differences.count - lines.count) more") }
    failures.append((["body"] + lines.map(\.escapingControlCharacters)).joined(separator: "\n  "))
    if differences.contains(where: pointsToAccessControl) { features.insert(.accessControl) }
  }

  private mutating func differences(
    _ expected: Value, _ actual: Value, to request: SpecRequest, anyOrder: Bool, at root: ReplyPath
  ) -> [BodyComparison.Difference] {
    let (old, new) = (expected.results ?? [], actual.results ?? [])
    let finding = Ties(of: request).explain(old, new, anyOrder: anyOrder, witness: witness)
    var (expected, actual) = (expected, actual)
    if finding == .chosen || finding == .unknown {
      let disputed = Set(old.compactMap(\.replyID)).symmetricDifference(new.compactMap(\.replyID))
      (expected, actual, openTie) = (
        expected.droppingResults(disputed), actual.droppingResults(disputed), finding
      )
    }
    return BodyComparison(
      expected: expected.removing(options.ignoredPaths), actual: actual.removing(options.ignoredPaths),
      anyOrder: anyOrder || finding != .unexplained, at: root
    ).differences
  }

  private func line(for difference: BodyComparison.Difference) -> String {
    switch difference {
    case .value(let path, let expected, let actual):
      let (old, new) = (
        expected.map { shown($0, at: path.textPlace) }, actual.map { shown($0, at: path.textPlace) }
      )
      guard old != new else { return "\(path): a secret differs" }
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

  private func shown(_ value: Value, at place: TextPlace = .value) -> String {
    let text = Mask.blank.written(value, at: place, options.variables).yaml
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
