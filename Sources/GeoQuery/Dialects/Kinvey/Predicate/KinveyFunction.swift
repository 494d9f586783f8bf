/// A function of a key that a filter can bound.
enum KinveyFunction {
  /// CloudKit's `distanceToLocation:fromLocation:(f, %@)`, in metres.
  case distance(FieldPath, from: Coordinate)
  /// `abs(f - x)`.
  case difference(FieldPath, from: Value)

  func filter(_ test: KinveyTest) throws(QueryError) -> FilterNode {
    guard case .compare(let comparison) = test.relation.kind, comparison != .equal, comparison != .notEqual
    else {
      throw .noFilter(for: "this test of a function", hint: "compare it with <, <=, > or >=")
    }
    let bound = try test.constant.plainValue()
    guard let size = bound.doubleValue, !size.isNaN else {
      throw QueryError(.argument, "the bound of a function must be a number, not \(bound.json.abbreviated)")
    }
    let isUpperBound = comparison == .less || comparison == .lessOrEqual
    switch self {
    case .distance(let path, let center):
      func within(_ radius: Distance) throws(QueryError) -> FilterNode {
        .field(path, [.within(.circle(try Circle(center: center, radius: radius)))])
      }
      // A circle holds its rim, which matters only where it is nothing else.
      let isEmpty = size == 0 && (comparison == .less || comparison == .greaterOrEqual)
      let inside = isEmpty ? .never : try within(.meters(size))
      // Only a point is far away. An area that is not inside the circle may still hold its centre.
      let anyPoint = GeoShape.box(PlanarPoint(x: -180, y: -90), PlanarPoint(x: 180, y: 90))
      return isUpperBound ? inside : .and([.field(path, [.within(anyPoint)]), inside.complement])
    case .difference(let path, let center):
      if isUpperBound, size < 0 || size == 0 && comparison == .less { return .never }
      let low = Condition.compare(comparison.mirrored, center.adding(bound, times: -1))
      let high = Condition.compare(comparison, center.adding(bound, times: 1))
      return isUpperBound ? .field(path, [low, high]) : .or([.field(path, [low]), .field(path, [high])])
    }
  }
}

extension Value {
  /// For two numbers. The result is an integer if both are, and it fits.
  fileprivate func adding(_ other: Value, times sign: Int) -> Value {
    if isInteger, other.isInteger, let a = intValue, let b = other.intValue,
      let sum = Int(exactly: Int128(a) + Int128(sign) * Int128(b))
    {
      return Value(sum)
    }
    return .double((doubleValue ?? .nan) + Double(sign) * (other.doubleValue ?? .nan))
  }
}

extension KinveyParser {
  /// Consumes a call of a function that a filter can bound, if one is next.
  mutating func function() throws(QueryError) -> KinveyFunction? {
    guard token.kind == .selector || token.kind == .key && token.span.count == 3 else { return nil }
    var ahead = lexer
    guard (try? ahead.next())?.kind == .openParenthesis else { return nil }
    let (name, span) = (spelling, token.span)
    let isDistance = name == "distanceToLocation:fromLocation:"
    guard isDistance || ["abs", "abs:"].contains(name.lowercased()) else { throw function(name, at: span) }
    let refusal = unsupported(
      "this use of \(name.quoted)", at: span,
      hint: isDistance ? "write \(name)(key, %@) < metres" : "write abs(key - number) < bound")
    try advance()
    try advance()
    let first = try functionArgument()
    let isSum = !isDistance && spelling == "+"
    let hasSecond = try take(isDistance ? .comma : isSum ? .arithmetic : .minus)
    let second = hasSecond ? try functionArgument() : isDistance ? nil : .constant(.value(0))
    guard try take(.closeParenthesis) else {
      throw token.kind == .end ? expected("')'", hint: "close the parenthesis") : refusal
    }
    switch (first, second) {
    case (.path(let path)?, .constant(let constant)?), (.constant(let constant)?, .path(let path)?):
      if isDistance, case .point(let center) = constant { return .distance(path, from: center) }
      if !isDistance, case .value(let number) = constant, number.doubleValue?.isFinite == true {
        return .difference(path, from: isSum ? Value(0).adding(number, times: -1) : number)
      }
      postpone(
        QueryError(
          .argument, "\(name.quoted) needs a key and \(isDistance ? "a point" : "a number")",
          hint: isDistance ? #"pass a point: {"point": {"latitude": 42.3, "longitude": -71.1}}"# : nil,
          span: span.lowerBound..<consumed.upperBound))
      return .difference(path, from: 0)
    default: throw refusal
    }
  }

  private mutating func functionArgument() throws(QueryError) -> KinveyOperand.Kind? {
    startsPath ? try path() : try constant().map(KinveyOperand.Kind.constant)
  }
}
