extension ByteBuffer {
  /// Appends an instant as UTC text with three decimals, or returns `false` outside the years 0 to 9999.
  package mutating func append(isoDate milliseconds: Int64) -> Bool {
    let (yearZero, yearTenThousand): (Int64, Int64) = (-62_167_219_200_000, 253_402_300_800_000)
    guard milliseconds >= yearZero, milliseconds < yearTenThousand else { return false }
    let (daysSinceYearZero, time) = UInt64(milliseconds - yearZero).quotientAndRemainder(
      dividingBy: 86_400_000)

    // Years are counted from 1 March of the year -400, so that a leap day is the last of its year.
    let daysInFourCenturies: UInt32 = 146_097
    let days = UInt32(daysSinceYearZero) + daysInFourCenturies - 60
    let (century, quartersInCentury) = (4 * days + 3).quotientAndRemainder(dividingBy: daysInFourCenturies)
    let (yearInCentury, quartersInYear) = (quartersInCentury | 3).quotientAndRemainder(dividingBy: 1461)
    // From March on, each five months have 153 days.
    let (monthsSinceMarch, fifthsInMonth) = (quartersInYear / 4 * 5 + 2).quotientAndRemainder(dividingBy: 153)
    let year = century * 100 + yearInCentury + (monthsSinceMarch >= 10 ? 1 : 0) - 400

    let clock = UInt32(time)
    append(year, digits: 4, then: "-")
    append((monthsSinceMarch + 2) % 12 + 1, digits: 2, then: "-")
    append(fifthsInMonth / 5 + 1, digits: 2, then: "T")
    append(clock / 3_600_000, digits: 2, then: ":")
    append(clock / 60_000 % 60, digits: 2, then: ":")
    append(clock / 1000 % 60, digits: 2, then: ".")
    append(clock % 1000, digits: 3, then: "Z")
    return true
  }

  @inline(__always)
  private mutating func append(_ number: UInt32, digits: Int, then mark: Unicode.Scalar) {
    let text = extend(by: digits + 1)
    var rest = number
    for place in (0..<digits).reversed() {
      text[place] = 48 &+ UInt8(truncatingIfNeeded: rest % 10)
      rest /= 10
    }
    text[digits] = UInt8(ascii: mark)
  }
}
