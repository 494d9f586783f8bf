/// A filter compiled for testing packed values: paths are split, operands packed, shapes indexed.
///
/// One tree serves both whole documents and, under `$elemMatch`, single values.
final class Matcher: Sendable {
  /// Not copyable, so that a `switch` borrows its contents and costs no reference counting.
  enum Form: ~Copyable {
    /// The parts that can fail come last.
    case all([Matcher])
    case any([Matcher])
    case anyShape(ShapeAlternatives)
    case not(Matcher)
    /// If the inner matcher throws, the document does not match.
    case failingClosed(Matcher)
    /// Tests the value at the end of the path, or with no path the value itself.
    case value(CompiledPath?, ValueTest)
    /// Tests the locations at the end of the path, or with no path the value itself.
    case location(CompiledPath?, GeoTest)
    case expression(QueryExpression)
  }

  let form: Form
  /// Whether a test can throw, as a pattern that hits its match limit does.
  let canFail: Bool

  init(_ form: consuming Form) {
    switch form {
    case .all(let parts): canFail = parts.last?.canFail == true
    case .any(let parts): canFail = parts.contains(where: \.canFail)
    case .anyShape(let shapes): canFail = shapes.branches.contains(where: \.canFail)
    case .not(let part): canFail = part.canFail
    case .value(_, let test): canFail = test.canFail
    case .failingClosed: canFail = false
    case .location: canFail = false
    case .expression: canFail = true
    }
    self.form = form
  }

  /// Whether every document passes, without a look at it.
  var isTrivial: Bool { conjuncts?.isEmpty == true }

  /// The parts, if this is an AND.
  var conjuncts: [Matcher]? {
    switch form {
    case .all(let parts): parts
    default: nil
    }
  }

  /// The path and the test, if this is one test of a field's value.
  var valueTest: (path: CompiledPath, test: ValueTest)? {
    switch form {
    case .value(let path, let test): path.map { ($0, test) }
    default: nil
    }
  }

  @inline(__always)
  func matches(_ document: PackedValue, budget: Budget?) throws(QueryError) -> Bool {
    var context = MatchContext(budget: budget)
    return try matches(document, in: &context)
  }

  func matches(_ subject: PackedValue, in context: inout MatchContext) throws(QueryError) -> Bool {
    switch form {
    case .all(let parts): return try Self.allMatch(parts, subject, in: &context)
    case .any(let parts): return try Self.hasMatch(among: parts, for: subject, in: &context)
    case .anyShape(let shapes): return try shapes.matches(subject, in: &context)
    case .not(let part): return try !part.matches(subject, in: &context)
    case .value(let path, let test): return try test.holds(at: path, in: subject, context: &context)
    case .location(let path, let test): return try test.holds(at: path, in: subject, context: &context)
    case .expression(let test): return try Self.holds(test, for: subject, budget: context.budget)
    case .failingClosed(let part):
      if let passes = try? part.matches(subject, in: &context) { return passes }
      try context.budget?.check()
      return false
    }
  }

  @inline(never)
  private static func holds(_ test: QueryExpression, for subject: PackedValue, budget: Budget?)
    throws(QueryError) -> Bool
  {
    try ExpressionScope(packed: subject, budget: budget).result(of: test).isTrue
  }

  @inline(__always)
  static func allMatch(_ parts: [Matcher], _ subject: PackedValue, in context: inout MatchContext)
    throws(QueryError) -> Bool
  {
    for index in parts.indices {
      if index & 255 == 255 { try context.budget?.check() }
      guard try parts[index].matches(subject, in: &context) else { return false }
    }
    return true
  }

  @inline(__always)
  static func hasMatch(among parts: [Matcher], for subject: PackedValue, in context: inout MatchContext)
    throws(QueryError) -> Bool
  {
    for index in parts.indices {
      if index & 255 == 255 { try context.budget?.check() }
      if try parts[index].matches(subject, in: &context) { return true }
    }
    return false
  }

  /// Nested conjunctions are flattened, so that the planner sees every part.
  ///
  /// The parts that can fail go last. They then see only documents that pass the others, whichever of those an
  /// index answers, so an error does not depend on the plan.
  static func all(_ parts: [Matcher]) -> Matcher {
    if parts.count == 1 { return parts[0] }
    if parts.isEmpty { return always }
    var flat = parts
    if parts.contains(where: { $0.conjuncts != nil }) { flat = parts.flatMap { $0.conjuncts ?? [$0] } }
    if flat.contains(where: \.canFail) { flat = flat.filter { !$0.canFail } + flat.filter(\.canFail) }
    return flat.count == 1 ? flat[0] : Matcher(.all(flat))
  }

  static func any(_ parts: [Matcher]) -> Matcher {
    let parts = ShapeAlternatives.grouping(parts)
    return parts.count == 1 ? parts[0] : Matcher(.any(parts))
  }

  private static let always = Matcher(.all([]))
}
