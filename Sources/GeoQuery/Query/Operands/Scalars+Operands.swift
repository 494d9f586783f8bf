#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension Value: QueryOperand {
  /// The value itself.
  public var queryValue: Value { self }
}

extension Document: QueryOperand {
  /// The document.
  public var queryValue: Value { .document(self) }
}

extension ObjectID: QueryOperand {
  /// The id.
  public var queryValue: Value { .objectID(self) }
}

extension String: QueryOperand {
  /// The text, which is never parsed.
  public var queryValue: Value { .string(self) }
}

extension Substring: QueryOperand {
  /// The text.
  public var queryValue: Value { .string(String(self)) }
}

extension Bool: QueryOperand {
  /// The flag.
  public var queryValue: Value { .bool(self) }
}

extension Int64: QueryOperand {
  /// The integer, in 64 bits.
  public var queryValue: Value { .int64(self) }
}

extension Double: QueryOperand {
  /// The number.
  public var queryValue: Value { .double(self) }
}

extension Float: QueryOperand {
  /// The number as it prints, so that `Float(0.1)` equals a stored 0.1.
  public var queryValue: Value { .double(Double(description) ?? Double(self)) }
}

extension Date: QueryOperand {
  /// The date, to the millisecond.
  public var queryValue: Value { Value(self) }
}

extension Data: QueryOperand {
  /// The bytes.
  public var queryValue: Value { .binary(Array(self)) }
}

extension UUID: QueryOperand {
  /// The upper-case text, which is what `Codable` stores.
  public var queryValue: Value { .string(uuidString) }
}

extension URL: QueryOperand {
  /// The text.
  public var queryValue: Value { .string(absoluteString) }
}

extension Decimal: QueryOperand {
  /// The number, rounded to the 34 digits that a stored decimal has.
  public var queryValue: Value {
    var text = description
    if Decimal128(text) == nil, let digits = UInt128(significand.magnitude.description) {
      let dropped = Swift.max(0, String(digits).count - 34)
      let unit = (0..<dropped).reduce(1 as UInt128) { unit, _ in unit * 10 }
      let rounded = digits / unit + (digits % unit * 2 >= unit ? 1 : 0)
      text = "\(self < 0 ? "-" : "")\(rounded)E\(exponent + dropped)"
    }
    return Decimal128(text).map(Value.decimal) ?? .double(.nan)
  }
}

extension QueryOperand where Self: FixedWidthInteger {
  /// The integer, in the narrowest type that holds it.
  public var queryValue: Value {
    Int32(exactly: self).map(Value.int32) ?? Int64(exactly: self).map(Value.int64)
      ?? Decimal128(String(self)).map(Value.decimal) ?? .double(Double(self))
  }
}

extension Int: QueryOperand {}
extension Int8: QueryOperand {}
extension Int16: QueryOperand {}
extension Int32: QueryOperand {}
extension UInt: QueryOperand {}
extension UInt8: QueryOperand {}
extension UInt16: QueryOperand {}
extension UInt32: QueryOperand {}
extension UInt64: QueryOperand {}

extension QueryOperand where Self: RawRepresentable, RawValue: QueryOperand {
  /// The raw value.
  public var queryValue: Value { rawValue.queryValue }
}
