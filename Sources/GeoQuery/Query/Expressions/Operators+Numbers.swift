import LibC

extension QueryExpression.Operator {
  static let numbers = arithmetic + trigonometry
  static let add = Self("$add", .atLeast(0)) { try $0.sum() }

  private static let arithmetic: [Self] = [
    add, Self("$subtract", 2...2) { call in try call.binary(call.difference) },
    Self("$multiply", .atLeast(0)) { call in
      var product = Number.integer(1, isLong: false)
      for index in call.indices {
        guard let factor = try call.given(index) else { return .null }
        product = product.combined(with: try call.number(factor), Int64.multipliedReportingOverflow, *)
      }
      return product.value
    },
    ofTwo("$divide") { call, a, b in
      guard b.approximation != 0 else { throw call.failure("cannot divide by zero") }
      return .double(a.approximation / b.approximation)
    },
    ofTwo("$mod") { call, a, b in
      guard b.approximation != 0 else { throw call.failure("cannot divide by zero") }
      return a.combined(with: b, { a in { b in (b == -1 ? 0 : a % b, false) } }, fmod)
    },
    ofTwo("$pow") { call, base, exponent in
      guard base.approximation != 0 || !(exponent.approximation < 0) else {
        throw call.failure("cannot raise zero to a negative power")
      }
      return base.raised(to: exponent)
    },
    ofOne("$abs") { call, number in
      guard case .integer(let whole, let isLong) = number else { return .double(abs(number.approximation)) }
      guard whole != .min else { throw call.failure("overflows") }
      return .integer(abs(whole), isLong: isLong)
    },
    ofOne("$floor") { if case .double(let number) = $1 { .double(number.rounded(.down)) } else { $1 } },
    ofOne("$ceil") { if case .double(let number) = $1 { .double(number.rounded(.up)) } else { $1 } },
    function("$sqrt", on: 0...Double.infinity) { $0.squareRoot() },
    Self("$round", 1...2) { call in
      try call.unary { value in
        let number = try call.number(value)
        guard let operand = call.has(1) ? try call.given(1) : 0 else { return .null }
        let places = try call.smallInteger(operand, as: "its places", atLeast: -20)
        guard places <= 100 else { throw call.failure("takes at most 100 places") }
        guard let rounded = number.rounded(toPlaces: places) else { throw call.failure("overflows") }
        if case .integer(..<Int64(Int32.min), isLong: false) = rounded {
          throw call.unsupported("\(value) to \(places) places, which MongoDB wraps round,")
        }
        return rounded.value
      }
    },
  ]

  private static let finite = -Double.greatestFiniteMagnitude...Double.greatestFiniteMagnitude

  private static let trigonometry: [Self] = [
    function("$sin", on: finite) { sin($0) }, function("$cos", on: finite) { cos($0) },
    function("$tan", on: finite) { tan($0) }, function("$asin", on: -1...1) { asin($0) },
    function("$acos", on: -1...1) { acos($0) }, function("$atan") { atan($0) },
    Self("$atan2", 2...2) { call in
      guard let y = try call.given(0).map(call.number), let x = try call.given(1).map(call.number) else {
        return .null
      }
      return .double(atan2(y.approximation, x.approximation))
    },
    function("$degreesToRadians") { $0 * (.pi / 180) }, function("$radiansToDegrees") { $0 * (180 / .pi) },
  ]

  private static func ofOne(_ name: String, _ result: @escaping @Sendable (Call, Number) throws -> Number)
    -> Self
  {
    Self(name, 1...1) { call in try call.unary { try result(call, call.number($0)).value } }
  }

  private static func ofTwo(
    _ name: String, _ result: @escaping @Sendable (Call, Number, Number) throws -> Number
  ) -> Self {
    Self(name, 2...2) { call in try call.binary { try result(call, call.number($0), call.number($1)).value } }
  }

  private static func function(
    _ name: String, on domain: ClosedRange<Double> = -Double.infinity...Double.infinity,
    _ result: @escaping @Sendable (Double) -> Double
  ) -> Self {
    ofOne(name) { call, number in
      guard number.approximation.isNaN || domain.contains(number.approximation) else {
        throw call.failure(
          "has no value for \(number.value)",
          hint: domain == -1...1 ? "rounding can pass 1, so bound the operand with $min" : nil)
      }
      return .double(result(number.approximation))
    }
  }
}

extension Call {
  func number(_ value: Value?) throws -> Number {
    guard let value, let number = try Number(value, for: name) else { throw needs("a number", not: value) }
    return number
  }

  /// Numbers, and at most one date.
  fileprivate func sum() throws -> Value {
    var (total, date) = (Number.integer(0, isLong: false), Int64?.none)
    for index in indices {
      guard let term = try given(index) else { return .null }
      if case .date(let time) = term {
        guard date == nil else { throw failure("takes at most one date") }
        date = try shifted(time, by: total, Int64.addingReportingOverflow)
      } else if let time = date {
        date = try shifted(time, by: number(term), Int64.addingReportingOverflow)
      } else {
        total = total.combined(with: try number(term), Int64.addingReportingOverflow, +)
      }
    }
    return date.map(Value.date) ?? total.value
  }

  fileprivate func difference(_ a: Value, _ b: Value) throws -> Value {
    guard case .date(let time) = a else {
      return try number(a).combined(with: number(b), Int64.subtractingReportingOverflow, -).value
    }
    if case .date(let other) = b { return .int64(time &- other) }
    return .date(milliseconds: try shifted(time, by: number(b), Int64.subtractingReportingOverflow))
  }

  private func shifted(
    _ time: Int64, by amount: Number, _ shift: (Int64) -> (Int64) -> (partialValue: Int64, overflow: Bool)
  )
    throws -> Int64
  {
    guard let amount = amount.milliseconds, case (let result, false) = shift(time)(amount) else {
      throw failure("overflows a date")
    }
    return result
  }
}
