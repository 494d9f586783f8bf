/// Converts between ISO 8601 text and milliseconds since 1970, in the proleptic Gregorian calendar.
package enum ISODate {
  /// Reads `2021-03-01`, optionally with `T09:30`, seconds, a fraction and a zone. No zone means UTC.
  package static func milliseconds(from text: String) -> Int64? {
    text.withBytes { bytes in
      var rest = bytes[...]
      func take(_ mark: Unicode.Scalar) -> Bool {
        guard rest.first == UInt8(ascii: mark) else { return false }
        rest.removeFirst()
        return true
      }
      func number(_ width: Int, _ range: ClosedRange<Int>) -> Int? {
        let digits = rest.prefix(width)
        guard digits.count == width, digits.allSatisfy(\.isDigit) else { return nil }
        rest.removeFirst(width)
        let value = digits.reduce(0) { $0 * 10 + Int($1 - 48) }
        return range.contains(value) ? value : nil
      }
      guard let year = number(4, 0...9999), take("-"), let month = number(2, 1...12), take("-"),
        let day = number(2, 1...CivilDate.length(ofMonth: month, in: year))
      else { return nil }
      var time = 0
      if take("T") || take(" ") {
        guard let hour = number(2, 0...23), take(":"), let minute = number(2, 0...59) else { return nil }
        guard let second = take(":") ? number(2, 0...59) : 0 else { return nil }
        time = ((hour * 60 + minute) * 60 + second) * 1000
        if take(".") {
          let fraction = rest.prefix(while: \.isDigit)
          guard !fraction.isEmpty else { return nil }
          time += zip(fraction, [100, 10, 1]).reduce(0) { $0 + Int($1.0 - 48) * $1.1 }
          rest.removeFirst(fraction.count)
        }
        if !take("Z"), let sign = take("+") ? 1 : take("-") ? -1 : nil {
          guard let hours = number(2, 0...23),
            let minutes = take(":") || !rest.isEmpty ? number(2, 0...59) : 0
          else { return nil }
          time -= sign * (hours * 60 + minutes) * 60_000
        }
      }
      guard rest.isEmpty else { return nil }
      return Int64(CivilDate.days(before: month, in: year) + day - 1) * CivilDate.millisecondsPerDay
        + Int64(time)
    }
  }

  /// UTC text with three decimals, `2021-03-01T09:00:00.000Z`, for the years 0 to 9999.
  package static func text(from milliseconds: Int64) -> String? {
    var text = ByteBuffer(capacity: 24)
    return text.append(isoDate: milliseconds) ? text.bytes.string : nil
  }
}
