extension PackedValue {
  /// The whole part of any kind of number, if that fits 64 bits.
  var truncatedInteger: Int64? {
    if kind == .double { return Int64(exactly: payload(Double.self).rounded(.towardZero)) }
    return kind == .decimal ? decimal.truncated : integer
  }

  /// Any kind of number, if it is whole and fits 64 bits.
  var exactInteger: Int64? {
    guard let whole = truncatedInteger else { return nil }
    if kind == .decimal { return decimal.order(to: Decimal128(whole)) == 0 ? whole : nil }
    return kind != .double || Double(whole) == payload(Double.self) ? whole : nil
  }
}
