import LibC

/// A number in arithmetic. A result has the wider of its operands' types, or a still wider one if it overflows that.
enum Number {
  case integer(Int64, isLong: Bool)
  case double(Double)

  /// `nil` for what is no number.
  ///
  /// - Throws: `unsupported` for a decimal.
  @inline(__always)
  init?(_ value: Value, for name: @autoclosure () -> String) throws(QueryError) {
    switch value {
    case .int32(let number): self = .integer(Int64(number), isLong: false)
    case .int64(let number): self = .integer(number, isLong: true)
    case .double(let number): self = .double(number)
    case .decimal:
      throw QueryError(
        .unsupported, "\(name()) of a decimal is not supported", hint: "convert it with $toDouble")
    default: return nil
    }
  }

  @inline(__always)
  init?(_ value: PackedValue, for name: @autoclosure () -> String) throws(QueryError) {
    switch value.kind {
    case .int32, .int64: self = .integer(value.integer ?? 0, isLong: value.kind == .int64)
    case .double: self = .double(value.payload(Double.self))
    case .decimal: try self.init(.decimal(value.decimal), for: name())
    default: return nil
    }
  }

  var value: Value {
    switch self {
    case .integer(let number, let isLong):
      isLong ? .int64(number) : Int32(exactly: number).map(Value.int32) ?? .int64(number)
    case .double(let number): .double(number)
    }
  }

  var approximation: Double {
    switch self {
    case .integer(let number, _): Double(number)
    case .double(let number): number
    }
  }

  /// The nearest whole number, as when it is added to a date.
  var milliseconds: Int64? {
    if case .integer(let number, _) = self { number } else { Int64(exactly: approximation.rounded()) }
  }

  func combined(
    with other: Number, _ exact: (Int64) -> (Int64) -> (partialValue: Int64, overflow: Bool),
    _ inexact: (Double, Double) -> Double
  ) -> Number {
    if case .integer(let a, let isLong) = self, case .integer(let b, let isOtherLong) = other,
      case (let result, false) = exact(a)(b)
    {
      return .integer(result, isLong: isLong || isOtherLong)
    }
    return .double(inexact(approximation, other.approximation))
  }

  /// Whole powers of whole numbers stay whole while they fit.
  func raised(to exponent: Number) -> Number {
    let inexact = Number.double(pow(approximation, exponent.approximation))
    guard case .integer(let base, let isLong) = self, case .integer(let count, let isCountLong) = exponent,
      base.magnitude <= 1 || (0..<64).contains(count)
    else { return inexact }
    var product: Int64 = 1
    for _ in 0..<(base.magnitude > 1 || count == 0 ? count : 2 - count & 1) {
      guard case (let next, false) = product.multipliedReportingOverflow(by: base) else { return inexact }
      product = next
    }
    return .integer(product, isLong: isLong || isCountLong)
  }

  /// Rounds to so many decimals, with a half going to the even digit. `nil` if a whole number overflows.
  func rounded(toPlaces places: Int) -> Number? {
    switch self {
    case .integer(let number, let isLong):
      guard places < 0 else { return self }
      let unit = (places..<0).reduce(Int128(1)) { unit, _ in unit * 10 }
      let (count, rest) = Int128(number.magnitude).quotientAndRemainder(dividingBy: unit)
      let isUp = 2 * rest > unit || 2 * rest == unit && count & 1 == 1
      return Int64(exactly: (isUp ? count + 1 : count) * unit * Int128(number.signum())).map {
        .integer($0, isLong: isLong)
      }
    case .double(let number):
      guard number.isFinite else { return self }
      let magnitude =
        places < 0
        ? abs(number) - abs(number).remainder(dividingBy: pow(10, Double(-places)))
        : Double(abs(number).printed("%.\(places)f")) ?? number
      return .double(Double(signOf: number, magnitudeOf: magnitude))
    }
  }
}

/// Adds numbers as `$sum` does: whole ones exactly, and others with twice a double's precision.
struct Sum {
  private(set) var count = 0
  private var whole: Int128 = 0
  private var (isLong, isDouble) = (false, false)
  /// The total, what rounding has lost of it, and the plain total, which is right for infinities.
  private var (high, low, plain) = (0.0, 0.0, 0.0)

  mutating func add(_ number: Number) {
    count += 1
    switch number {
    case .integer(let integer, let isLong):
      (whole, self.isLong) = (whole + Int128(integer), self.isLong || isLong)
      guard isDouble else { return }
      add(Double(integer % (1 << 32)))
      if isLong { add(Double(integer - integer % (1 << 32))) }
    case .double(let double):
      if !isDouble {
        (high, plain, isDouble) = (Double(whole), Double(whole), true)
        low = Double(whole - Int128(high))
      }
      add(double)
    }
  }

  var total: Number {
    guard !isDouble else { return .double(high.isNaN ? plain : high) }
    return Int64(exactly: whole).map { .integer($0, isLong: isLong) } ?? .double(Double(whole))
  }

  /// Two error-free additions, by Dekker's method and by Knuth's.
  private mutating func add(_ double: Double) {
    plain += double
    let addend = double + low
    let total = high + addend
    let share = total - addend
    low = (low - (addend - double)) + ((high - share) + (addend - (total - share)))
    high = total
  }
}
