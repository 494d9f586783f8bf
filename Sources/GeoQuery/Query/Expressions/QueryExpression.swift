/// A value that is computed from a document, as in MongoDB's `$expr` and its pipeline stages.
///
///     let reaches = try QueryExpression(["$lte": ["$metres", "$radius"]])
///     let query = Query(Filter(.expression(reaches)))
///
/// Later versions may add cases, so a `switch` outside this package needs `@unknown default`.
@nonexhaustive public enum QueryExpression: Hashable, Sendable {
  /// `5`, or `{$literal: "$5"}`. The value is data, whatever it looks like.
  case constant(Value)
  /// `"$owner.name"`. Through an array of objects it gives an array, and a number in it is only a key.
  case field(FieldPath)
  /// `"$$ROOT"`: the whole document.
  case document
  /// `"$$NOW"`: the time of the request.
  case now
  /// `"$$REMOVE"`: no value, as of a missing field.
  case missing
  /// `"$$item"` or `"$$item.price"`.
  case variable(String, path: FieldPath? = nil)
  /// `{a: …, b: …}`. A key whose value is missing is left out.
  case object([Named])
  /// `[…, …]`. A value that is missing becomes null.
  case list([QueryExpression])
  /// `{$add: […]}`. Operands that have names stand in the order of ``Operator/labels``, with `nil` for one left out.
  case call(Operator, [QueryExpression?])
  /// `$let`.
  indirect case binding([Named], in: QueryExpression)
  /// `$map`.
  indirect case map(QueryExpression, as: String, in: QueryExpression)
  /// `$filter`.
  indirect case filter(QueryExpression, as: String, where: QueryExpression, limit: QueryExpression? = nil)
  /// `$switch`: the result of the first branch whose test holds.
  indirect case choice([Branch], otherwise: QueryExpression?)

  /// One case of `$switch`.
  public struct Branch: Hashable, Sendable {
    /// Whether it is taken.
    public var test: QueryExpression
    /// What it then gives.
    public var result: QueryExpression

    /// Creates a branch.
    public init(_ test: QueryExpression, then result: QueryExpression) {
      (self.test, self.result) = (test, result)
    }
  }

  /// A key of an object, or a variable, with its value.
  public struct Named: Hashable, Sendable {
    /// The key, or the variable's name without its dollar signs.
    public var name: String
    /// What it stands for.
    public var value: QueryExpression

    /// Creates the pair.
    public init(_ name: String, _ value: QueryExpression) { (self.name, self.value) = (name, value) }
  }

  /// The expressions directly under this one.
  public var children: [QueryExpression] {
    switch self {
    case .constant, .field, .document, .now, .missing, .variable: []
    case .object(let fields): fields.map(\.value)
    case .list(let items): items
    case .call(_, let operands): operands.compactMap(\.self)
    case .binding(let variables, let body): variables.map(\.value) + [body]
    case .map(let input, _, let body): [input, body]
    case .filter(let input, _, let test, let limit): [input, test] + (limit.map { [$0] } ?? [])
    case .choice(let branches, let otherwise):
      branches.flatMap { [$0.test, $0.result] } + (otherwise.map { [$0] } ?? [])
    }
  }

  /// Calls `visit` with every expression, a parent before its children.
  public func walk<Failure>(_ visit: (QueryExpression) throws(Failure) -> Void) throws(Failure) {
    try visit(self)
    for child in children { try child.walk(visit) }
  }

  func contains(where test: (QueryExpression) -> Bool) -> Bool {
    test(self) || children.contains { $0.contains(where: test) }
  }

  /// The expression with each child replaced. `transform` also gets the variables that this binds for the child.
  func mappingChildren(_ transform: (QueryExpression, [String]) throws -> QueryExpression) rethrows -> Self {
    switch self {
    case .constant, .field, .document, .now, .missing, .variable: return self
    case .object(let fields): return .object(try fields.map { Named($0.name, try transform($0.value, [])) })
    case .list(let items): return .list(try items.map { try transform($0, []) })
    case .call(let name, let operands):
      return .call(name, try operands.map { try $0.map { try transform($0, []) } })
    case .binding(let variables, let body):
      return .binding(
        try variables.map { Named($0.name, try transform($0.value, [])) },
        in: try transform(body, variables.map(\.name)))
    case .map(let input, let name, let body):
      return .map(try transform(input, []), as: name, in: try transform(body, [name]))
    case .filter(let input, let name, let test, let limit):
      return .filter(
        try transform(input, []), as: name, where: try transform(test, [name]),
        limit: try limit.map { try transform($0, []) })
    case .choice(let branches, let otherwise):
      return .choice(
        try branches.map { Branch(try transform($0.test, []), then: try transform($0.result, [])) },
        otherwise: try otherwise.map { try transform($0, []) })
    }
  }
}
