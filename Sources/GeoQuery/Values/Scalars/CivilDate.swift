/// An instant by the proleptic Gregorian calendar, in UTC.
struct CivilDate {
  static let millisecondsPerDay: Int64 = 86_400_000

  let (year, month, day): (Int, Int, Int)
  /// The milliseconds since midnight.
  let time: Int
  /// The days since 1970-01-01.
  private let days: Int

  init(milliseconds: Int64) {
    let (whole, rest) = milliseconds.quotientAndRemainder(dividingBy: Self.millisecondsPerDay)
    let days = Int(whole) - (rest < 0 ? 1 : 0)
    // The estimate is never too low.
    var (year, month) = (1971 + Int((Double(days) / 365.2425).rounded(.down)), 12)
    while Self.days(before: 1, in: year) > days { year -= 1 }
    while Self.days(before: month, in: year) > days { month -= 1 }
    (self.year, self.month, self.days) = (year, month, days)
    (day, time) = (
      days - Self.days(before: month, in: year) + 1, Int(rest < 0 ? rest + Self.millisecondsPerDay : rest)
    )
  }

  var hour: Int { time / 3_600_000 }
  var minute: Int { time / 60_000 % 60 }
  var second: Int { time / 1000 % 60 }
  var millisecond: Int { time % 1000 }
  var dayOfYear: Int { days - Self.days(before: 1, in: year) + 1 }
  /// From 1 for Sunday.
  var dayOfWeek: Int { isoDayOfWeek % 7 + 1 }
  /// From 1 for Monday.
  var isoDayOfWeek: Int { (days % 7 + 10) % 7 + 1 }
  /// Week 1 starts on the year's first Sunday.
  var week: Int { (dayOfYear + 7 - dayOfWeek) / 7 }
  var isoWeek: Int { (thursday.dayOfYear + 6) / 7 }
  var isoWeekYear: Int { thursday.year }

  /// An ISO week belongs to the year of its Thursday.
  private var thursday: CivilDate {
    CivilDate(
      milliseconds: Int64(clamping: Int128(days + 4 - isoDayOfWeek) * Int128(Self.millisecondsPerDay)))
  }

  /// The instant so many months later, on the month's last day if it is shorter. `nil` if it overflows.
  func milliseconds(addingMonths count: Int128) -> Int64? {
    guard let months = Int(exactly: Int128(year * 12 + month - 1) + count), months.magnitude < 1 << 32 else {
      return nil
    }
    let month = (months % 12 + 12) % 12 + 1
    let year = (months - month + 1) / 12
    let days = Self.days(before: month, in: year) + min(day, Self.length(ofMonth: month, in: year)) - 1
    return Int64(exactly: Int128(days) * Int128(Self.millisecondsPerDay) + Int128(time))
  }

  static func length(ofMonth month: Int, in year: Int) -> Int {
    switch month {
    case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
    case 4, 6, 9, 11: 30
    default: 31
    }
  }

  /// The days from 1970-01-01 to the first of the month.
  static func days(before month: Int, in year: Int) -> Int {
    // The calendar repeats every 400 years, or 146,097 days.
    let rest = (year % 400 + 400) % 400
    let leapDays = (rest + 3) / 4 - (rest + 99) / 100 + (rest + 399) / 400
    let daysFromYearZeroTo1970 = 719_528
    return (1..<month).reduce((year - rest) / 400 * 146_097 + rest * 365 + leapDays - daysFromYearZeroTo1970)
    {
      $0 + length(ofMonth: $1, in: year)
    }
  }
}
