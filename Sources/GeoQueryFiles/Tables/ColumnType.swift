import GeoQuery

/// The one type of a column. A placeholder in it is an empty cell, and any other cell that is not of it stays text.
enum ColumnType: Equatable, Sendable {
  case text
  case integer(mark: UInt8)
  case double(mark: UInt8)
  /// The user's choice, in which every other cell is empty.
  case onlyNumbers(mark: UInt8)
  case degrees(Axis)
  case boolean, json, objectID, date
}

/// Chooses each column's type from what a survey saw in it.
struct ColumnTyper {
  typealias Choice = (type: ColumnType, assumption: FieldAssumption)

  private static let pointKinds: [CellKind] = [.decimalPoint, .groupedByCommas]
  private static let commaKinds: [CellKind] = [.decimalComma, .groupedByPoints]
  private static let eitherPointKinds: [CellKind] = [.eitherWithPoint, .roundWithPoint]
  private static let eitherCommaKinds: [CellKind] = [.eitherWithComma, .roundWithComma]
  private static let eitherKinds = eitherPointKinds + eitherCommaKinds
  private static let neutralKinds: [CellKind] = [.integer, .groupedBySpaces, .bareExponent]
  private static let numberKinds = pointKinds + commaKinds + eitherKinds + neutralKinds

  private let file: String
  private let delimiter: UInt8
  private let givenMark: UInt8?
  /// The decimal mark that the whole table agrees on, and whether only its coordinates show it.
  private let usualMark: UInt8?
  private let isMarkOfCoordinates: Bool

  init(
    file: String, delimiter: UInt8, givenMark: UInt8?, surveys: [ColumnSurvey],
    coordinates: CoordinateColumns?
  ) {
    (self.file, self.delimiter, self.givenMark) = (file, delimiter, givenMark)
    let marks = surveys.enumerated().compactMap { column, survey in
      survey.count([.code]) == 0 && survey.count([.word, .annotated]) * 2 < survey.total
        ? Self.evidentMark(in: survey).map {
          (mark: $0, isOfCoordinates: coordinates?.axis(of: column) != nil)
        } : nil
    }
    usualMark = Set(marks.map(\.mark)).count == 1 ? marks.first?.mark : nil
    isMarkOfCoordinates = marks.allSatisfy(\.isOfCoordinates)
  }

  private static func evidentMark(in survey: ColumnSurvey) -> UInt8? {
    // Alone, points between threes are as likely addresses such as 192.168.100.200.
    guard survey.count([.groupedByPoints]) < survey.total else { return nil }
    let (points, commas) = (survey.count(pointKinds), survey.count(commaKinds))
    return points + commas == 0 ? nil : points >= commas ? UInt8(ascii: ".") : UInt8(ascii: ",")
  }

  /// For a column that the user said holds numbers.
  func givenNumbers(_ survey: ColumnSurvey, named name: String) throws(QueryError) -> Choice {
    (
      .onlyNumbers(mark: try mark(of: survey, named: name)),
      assumption(
        that: survey, named: name, holds: Self.numberKinds + [.code], .double, "numbers", isGiven: true)
    )
  }

  func choice(for survey: ColumnSurvey, named name: String) throws(QueryError) -> Choice {
    let currencies = CellKind.currencies.map(\.kind).filter { survey.count([$0]) > 0 }
    let codes: [CellKind] =
      survey.count([.decimalPoint, .decimalComma]) > 0 ? [.code] : [.code, .bareExponent]
    if let cause = survey.first(of: codes + currencies.dropFirst()) {
      return text(survey, named: name, for: cause)
    }
    let others: [(ColumnType, [CellKind], PackedValue.Kind?, String)] = [
      (.boolean, [.boolean], .bool, "true and false"), (.json, [.json, .parseValue], nil, "JSON"),
      (.objectID, [.objectID], .objectID, "ObjectIds"), (.date, [.scriptDate], .date, "dates"),
    ]
    for (type, kinds, stored, plural) in others where Self.prevail(kinds, in: survey) {
      return (type, assumption(that: survey, named: name, holds: kinds, stored, plural))
    }
    let isLabels = survey.count([.groupedByPoints, .groupedBySpaces]) == survey.count(Self.numberKinds)
    guard Self.prevail(Self.numberKinds, in: survey), !isLabels || givenMark ?? usualMark == UInt8(ascii: ",")
    else { return text(survey, named: name, for: survey.first(of: [.word, .annotated])) }
    let mark = try mark(of: survey, named: name)
    let isPoint = mark == UInt8(ascii: ".")
    let kinds = (isPoint ? Self.pointKinds : Self.commaKinds) + Self.eitherKinds + Self.neutralKinds
    let fractions = survey.count(
      isPoint ? [.decimalPoint] + Self.eitherPointKinds : [.decimalComma] + Self.eitherCommaKinds)
    return (
      fractions > 0 ? .double(mark: mark) : .integer(mark: mark),
      assumption(that: survey, named: name, holds: kinds, .double, "numbers")
    )
  }

  /// `nil` if a column that is named as a coordinate holds mostly other text.
  func degrees(_ survey: ColumnSurvey, named name: String, on axis: Axis) -> Choice? {
    let kinds: [CellKind] = [.integer, .decimalPoint, .decimalComma]
    guard survey.count([.word, .annotated]) <= survey.count(kinds) else { return nil }
    return (.degrees(axis), assumption(that: survey, named: name, holds: kinds, .double, "numbers"))
  }

  /// `cause` is the first cell that rules out another type.
  func text(
    _ survey: ColumnSurvey, named name: String, for cause: ColumnSurvey.Example?, isGiven: Bool = false
  ) -> Choice {
    guard survey.total > survey.count([.placeholder]) else { return (.text, FieldAssumption()) }
    var error = QueryError(
      .invalidData, "the column \(name.quoted) is read as text", hint: "compare it with text")
    if !isGiven, survey.count(Self.numberKinds + [.code]) > 0 {
      (error.hint, error.remedies) = ("compare it with text, or read it as numbers", [.numberColumn])
    }
    error = cause.map { placed(error, at: $0) } ?? error.at(file)
    return (.text, FieldAssumption(type: .init(.string, hasWords: true, isGiven: isGiven, error: error)))
  }

  /// Whether the cells of other kinds are only placeholders and a few strays.
  private static func prevail(_ kinds: [CellKind], in survey: ColumnSurvey) -> Bool {
    let count = survey.count(kinds)
    let strays = survey.total - count - survey.count([.placeholder])
    return count > strays && (strays <= 3 || strays * 4 <= count)
  }

  private func mark(of survey: ColumnSurvey, named name: String) throws(QueryError) -> UInt8 {
    if let mark = givenMark ?? Self.evidentMark(in: survey) { return mark }
    // No one format writes both 950 and a fraction 1.200.
    let hasWhole = survey.count([.integer]) > 0
    let isSemicolon = delimiter == UInt8(ascii: ";")
    var doubtful: [CellKind] = []
    if usualMark == UInt8(ascii: ",") {
      doubtful = hasWhole ? [.roundWithComma] : []
    } else if usualMark == nil || isMarkOfCoordinates && isSemicolon {
      // Beside 5, but not beside 950, 4.667 is an average.
      let widths = [[.integer], [.eitherWithPoint]].map {
        survey.first(of: $0)?.text.utf8.prefix { $0 != UInt8(ascii: ".") }.count
      }
      let points = !isSemicolon && widths[0] == widths[1] ? [.roundWithPoint] : Self.eitherPointKinds
      doubtful = Self.eitherCommaKinds + (hasWhole || isSemicolon ? points : [])
    } else if hasWhole {
      doubtful = [.roundWithPoint]
    } else if isMarkOfCoordinates, delimiter != UInt8(ascii: ",") {
      // Coordinates are often pasted in from elsewhere, with their points.
      doubtful = Self.eitherCommaKinds
    }
    guard let first = survey.first(of: doubtful) else { return usualMark ?? UInt8(ascii: ".") }
    let error = QueryError(
      .invalidData, "a number in the column \(name.quoted) could be thousands or a fraction",
      hint: "name the decimal mark, . or , or keep the column as text")
    throw placed(error, at: first).remedied(by: .decimalMark, .textColumn)
  }

  /// A word is no number, so a test of numbers rightly fails on it. But it sorts above them all, and any other
  /// stray, such as `12 km` or `yes`, may stand for a value.
  private func assumption(
    that survey: ColumnSurvey, named name: String, holds kinds: [CellKind], _ stored: PackedValue.Kind?,
    _ plural: String, isGiven: Bool = false
  ) -> FieldAssumption {
    let strays = CellKind.allCases.prefix(CellKind.dollars.rawValue).filter {
      !kinds.contains($0) && $0 != .placeholder
    }
    let read = QueryError(
      .invalidData, "\(file): the column \(name.quoted) is read as \(plural)",
      hint: "compare it with those, or read it as text"
    ).remedied(by: .textColumn)
    var assumption = FieldAssumption(
      type: stored.map {
        .init($0, hasWords: !isGiven && survey.count(strays) > 0, isGiven: isGiven, error: read)
      })
    guard let first = survey.first(of: strays.filter { $0 != .word }) ?? survey.first(of: strays) else {
      return assumption
    }
    var error = QueryError(
      .invalidData,
      "the column \(name.quoted) holds \(plural), and \(survey.count(strays).counted("cell")) of other text",
      hint: "correct the cells, or read the column as "
        + (stored == .double ? "numbers alone or as text" : "text"))
    error.remedies = stored == .double ? [.numberColumn, .textColumn] : [.textColumn]
    if isGiven { (error.hint, error.remedies) = ("they are read as missing", []) }
    let areWords =
      stored != .bool && survey.count(strays) == survey.count([.word])
      && !first.text.utf8.contains(where: \.isDigit)
    assumption.doubt = .init(
      placed(error, at: first),
      failingFrom: stored == nil || isGiven ? .required : areWords ? .sorted : .tested,
      otherwise: .strayText)
    return assumption
  }

  func placed(_ error: QueryError, at cell: ColumnSurvey.Example) -> QueryError {
    error.at("\(file):\(cell.line)").showing(cell.text)
  }
}
