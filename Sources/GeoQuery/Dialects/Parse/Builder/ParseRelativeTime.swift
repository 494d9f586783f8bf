/// A time counted from when the query is read, for `lessThan`, `greaterThan` and the like.
///
/// In ``StandingQueries`` it is counted from each change.
public struct ParseRelativeTime: Hashable, Sendable, ParseValue {
  /// `now`, `in 2 days 3 hours`, or `1 week ago`.
  public var phrase: String

  /// Creates a relative time. Reading the query checks the phrase.
  public init(_ phrase: String) { self.phrase = phrase }

  /// The `$relativeTime` object.
  public var parseValue: Value { ["$relativeTime": .string(phrase)] }

  static func secondsFromNow(_ phrase: PackedValue) throws(QueryError) -> Double {
    guard phrase.kind == .string, let seconds = offset(phrase.contents.string) else {
      throw QueryError(
        .invalidQuery, "$relativeTime cannot read \(Value(copying: phrase).json.abbreviated)",
        hint:
          "write 'now', 'in 2 days' or '1 week 3 hours ago', in years, weeks, days, hours, minutes or seconds"
      )
    }
    return seconds
  }

  private static func offset(_ phrase: String) -> Double? {
    var words = phrase.lowercased().split(separator: " ")[...]
    if words == ["now"] { return 0 }
    let (isFuture, isPast) = (words.first == "in", words.last == "ago")
    guard isFuture != isPast else { return nil }
    words = isFuture ? words.dropFirst() : words.dropLast()
    var total = 0.0
    repeat {
      guard let count = words.popFirst().flatMap({ UInt64($0) }), let unit = words.popFirst().flatMap(seconds)
      else { return nil }
      total += Double(count) * unit
    } while !words.isEmpty
    // JavaScript's dates end 100 million days from 1970.
    guard total < 8.6e12 else { return nil }
    return isFuture ? total : -total
  }

  private static func seconds(in unit: Substring) -> Double? {
    switch unit {
    case "year", "years", "yr", "yrs": 365 * 86_400
    case "week", "weeks", "wk", "wks": 7 * 86_400
    case "day", "days", "d": 86_400
    case "hour", "hours", "hr", "hrs": 3600
    case "minute", "minutes", "min", "mins": 60
    case "second", "seconds", "sec", "secs": 1
    default: nil
    }
  }
}
