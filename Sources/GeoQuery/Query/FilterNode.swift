/// A test that a document passes or fails, whichever dialect it was written in.
package enum FilterNode: Hashable, Sendable {
  /// `stars >= 4`, or `{stars: {$gte: 4, $lt: 9}}`: every condition holds. There is at least one.
  case field(FieldPath, [Condition])
  /// `a AND b`. With no operands, every document passes. Only a writer looks at the spelling.
  case and([FilterNode], Spelling = .keys)
  /// `a OR b`. With no operands, no document passes.
  case or([FilterNode])
  /// `NOT a`, or `{$nor: [a, b]}`. Unlike `stars < 4`, `NOT stars >= 4` keeps documents without `stars`.
  case nor([FilterNode])
  /// `{$elemMatch: {$gt: 2, $lt: 6}}`: the element itself meets every condition. There is at least one. In a query it
  /// occurs only directly under ``Condition/element(_:)``.
  case itself([Condition])
  /// Where near was written, so that a translation keeps its form. Every document passes. It occurs at most once, and
  /// only under AND or an OR of one branch.
  case nearPlace
  /// `{$expr: …}`: the expression is true. It never stands under `$elemMatch`.
  indirect case expression(QueryExpression)

  /// How an AND was written, so that a translation keeps its form. It never changes the meaning.
  package enum Spelling: Hashable, Sendable {
    /// The keys of one object.
    case keys
    /// `{$and: [a, b]}`.
    case list
  }

  package static var always: FilterNode { .and([]) }
  package static var never: FilterNode { .or([]) }

  /// What an AND, an OR or a NOT joins.
  var operands: [FilterNode]? {
    switch self {
    case .and(let nodes, _), .or(let nodes), .nor(let nodes): nodes
    case .field, .itself, .nearPlace, .expression: nil
    }
  }

  /// The operands of an `and`, or else this node alone.
  var conjuncts: [FilterNode] { if case .and(let nodes, .keys) = self { nodes } else { [self] } }

  /// The operands of ANDs at any depth.
  var allConjuncts: [FilterNode] {
    guard case .and(let nodes, _) = self else { return [self] }
    return nodes.flatMap(\.allConjuncts)
  }
}

/// A test of the value at a path. Most also pass if the value is an array and an element passes.
package enum Condition: Hashable, Sendable {
  /// `name == 'Elm'`, or `{name: "Elm"}`. The value is data, even if it looks like an operator or a pattern.
  case equals(Value)
  /// `stars >= 4`, or `{$gte: 4}`. The value is data. Parse's `$relativeTime` is a date, with its distance from the
  /// time of reading, by which a standing query moves it.
  case compare(Comparison, Value, secondsFromNow: Double? = nil)
  /// `{$in: […]}`.
  case oneOf([Member])
  /// `{$nin: […]}`.
  case noneOf([Member])
  /// `{$all: […]}`. An empty list matches nothing.
  case allOf([Member])
  /// `{$all: [{$elemMatch: …}, …]}`, with at least one.
  case allElements([FilterNode])
  /// `{$elemMatch: {role: "cook"}}`: one element passes the test. Unless that is ``FilterNode/itself(_:)``, the
  /// element is a document or an array.
  indirect case element(FilterNode)
  /// `{$regex: …}`, or a pattern value.
  case matches(TextPattern)
  /// `{$exists: true}`.
  case exists(Bool)
  /// `{$size: 2}`.
  case size(Int)
  /// `{$type: […]}`, with at least one.
  case type([TypeName])
  /// `{$mod: [divisor, remainder]}`. The divisor is not 0.
  case modulo(divisor: Int64, remainder: Int64)
  /// `{$bitsAllSet: […]}` and its three siblings, by bit position.
  case bits(BitTest, positions: [Int])
  /// `{$not: {…}}`: not all of these hold. There is at least one.
  case not([Condition])
  /// `{$geoWithin: …}`.
  indirect case within(GeoShape)
  /// `{$geoIntersects: {$geometry: …}}`.
  case intersects(Geometry)
}

/// How a stored value must compare with an operand. Values of different types have no order.
public enum Comparison: Hashable, Sendable, CaseIterable {
  case equal, notEqual, less, lessOrEqual, greater, greaterOrEqual
}

/// An item of `$in`, `$nin` or `$all`.
package enum Member: Hashable, Sendable {
  /// Data to compare with. MongoDB cannot list a value for which ``Value/needsExplicitEquality`` holds, so a
  /// reader spells such a list as an OR of equalities.
  case value(Value)
  case pattern(TextPattern)
}

/// What `$bitsAllSet` and its three siblings ask of the bits at some positions.
public enum BitTest: Hashable, Sendable, CaseIterable {
  case allSet, anySet, allClear, anyClear
}

/// The types that `$type` names.
@nonexhaustive public enum TypeName: String, Hashable, Sendable, CaseIterable {
  case double, string, object, array, binData, undefined, objectId, bool, date, null, regex, dbPointer
  case javascript, symbol, javascriptWithScope, int, timestamp, long, decimal, minKey, maxKey, number
}

extension Value {
  /// Whether MongoDB would read this value, written bare in a filter, as a pattern or as operators.
  package var needsExplicitEquality: Bool {
    switch self {
    case .regularExpression: true
    case .document(let document): document.withPacked(\.isOperatorObject)
    default: false
    }
  }
}

extension PackedValue {
  /// Whether this is an object whose first key starts with `$`, and is no `{$ref, $id}` reference.
  var isOperatorObject: Bool {
    firstKey?.first == UInt8(ascii: "$") && (self["$ref"] == nil || self["$id"] == nil)
  }
}
