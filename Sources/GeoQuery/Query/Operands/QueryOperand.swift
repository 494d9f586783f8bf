#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A value that a query in any dialect can compare a field with, and that a ``Document`` can hold.
///
/// Text, numbers, dates, bytes, ids and points conform, and so do arrays, sets and optionals of them. An enum with such
/// raw values needs only to declare it. Any other type hands on to one that conforms:
///
///     extension Price: QueryOperand {
///       var queryValue: Value { cents.queryValue }
///     }
public protocol QueryOperand: KinveyArgument, ParseValue {
  /// The value as a document stores it. For a `Codable` type other than a point, that is what it encodes.
  var queryValue: Value { get }
}

/// What can fill a `%@` of a predicate: any ``QueryOperand``, or an area.
public protocol KinveyArgument {
  /// The argument as a query document lists it under `args`: any value, or a shape such as
  /// `["circle": ["latitude": 42.3, "longitude": -71.1, "radius": 7000]]`. Reading the query checks it.
  var kinveyArgument: Value { get }
}

/// What a Parse constraint can compare a key with: any ``QueryOperand``, a pointer or a relative time.
public protocol ParseValue {
  /// The value in Parse's REST form, such as `["__type": "Date", "iso": "2024-01-31T09:30:00.000Z"]`. A document
  /// holds ``QueryOperand/queryValue`` instead.
  var parseValue: Value { get }
}

extension QueryOperand {
  /// The stored value.
  public var kinveyArgument: Value { queryValue }

  /// The stored value in REST form. Reading the query refuses a date outside the years 0 to 9999.
  public var parseValue: Value {
    switch queryValue {
    case .date(let milliseconds):
      ["__type": "Date", "iso": ISODate.text(from: milliseconds).map(Value.string) ?? .null]
    case .binary(let bytes, _): ["__type": "Bytes", "base64": .string(Data(bytes).base64EncodedString())]
    case .decimal(let number): .double(number.approximation)
    case .objectID(let id): .string(id.description)
    case let plain: plain
    }
  }
}

extension Value {
  /// Creates the value that a document stores for `operand`. That of a point is `[longitude, latitude]`.
  @_disfavoredOverload
  public init(_ operand: some QueryOperand) { self = operand.queryValue }
}

extension Document {
  /// Stores an operand, such as a point, under `key`: `object["location"] = point`.
  @_disfavoredOverload
  public subscript(key: String) -> (any QueryOperand)? {
    get { self[key] as Value? }
    set { self[key] = newValue?.queryValue }
  }
}
