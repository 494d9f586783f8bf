// Outside Apple's platforms these types bring 40 MB of Unicode data with them, so a trait can leave them out.
#if FullFoundation || !canImport(FoundationEssentials)
  import Foundation

  extension NSNumber: QueryOperand {
    /// The flag or the number, as the Swift type that it was made from would give it.
    public var queryValue: Value {
      if self === NSNumber(value: true) || self === NSNumber(value: false) { return .bool(boolValue) }
      if self is NSDecimalNumber { return decimalValue.queryValue }
      return switch Unicode.Scalar(UInt8(objCType.pointee)) {
      case "f": floatValue.queryValue
      case "d": doubleValue.queryValue
      case "Q": uint64Value.queryValue
      default: Value(narrowing: int64Value)
      }
    }
  }

  extension CGFloat: QueryOperand {
    /// The number.
    public var queryValue: Value { native.queryValue }
  }

  extension NSString: QueryOperand {
    /// The text.
    public var queryValue: Value { .string(description) }
  }

  extension NSDate: QueryOperand {
    /// The date, to the millisecond.
    public var queryValue: Value { Date(timeIntervalSince1970: timeIntervalSince1970).queryValue }
  }

  extension NSUUID: QueryOperand {
    /// The upper-case text.
    public var queryValue: Value { .string(uuidString.uppercased()) }
  }

  extension NSNull: QueryOperand {
    /// Null.
    public var queryValue: Value { .null }
  }
#endif
