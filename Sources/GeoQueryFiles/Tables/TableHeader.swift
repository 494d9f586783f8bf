import GeoQuery

/// A table's delimiter, its column names and where its data starts, as its first rows show.
struct TableHeader: Sendable {
  private(set) var syntax: RowSyntax
  private(set) var names: [String] = []
  /// The columns that are text by the format's own rule.
  private(set) var textColumns: [String] = []
  /// The offset and the line, from 1, of the first row of data.
  private(set) var dataStart = 0
  private(set) var dataLine = 1
  /// The header's cells as they are written.
  private(set) var cells: [String] = []
  /// The names that two columns have.
  private(set) var repeatedNames: [String: FieldAssumption.Doubt] = [:]
  /// The first rows of data, with each cell as text under its column's whole name.
  private(set) var firstRows: [Document] = []
  /// The columns that are text by their quotes.
  private(set) var quotedTextColumns = Set<Int>()

  var paths: [ValuePath] { names.map { ValuePath([$0]) } }

  private static let geoNamesColumns = [
    "id", "name", "asciiname", "alternatenames", "latitude", "longitude", "feature_class", "feature_code",
    "country", "cc2", "admin1", "admin2", "admin3", "admin4", "population", "elevation", "dem", "timezone",
    "modified",
  ]

  /// Returns `nil` if only more of the file can tell.
  init?(head: Bytes, isWhole: Bool, lineEnd: UInt8, file: String, options: ReadOptions) throws(QueryError) {
    let sample = TableSample(head: head, isWhole: isWhole, lineEnd: lineEnd, options: options)
    if let line = sample.tooWideLine { throw RowSyntax.tooWide.at("\(file):\(line)") }
    guard isWhole || sample.rows.count >= 50 || head.count >= 1 << 22 && !sample.rows.isEmpty else {
      return nil
    }
    syntax = sample.syntax
    guard let first = sample.rows.first else {
      guard options.headerLine ?? 0 == 0 else { throw Self.noHeader(in: file, on: options.headerLine ?? 0) }
      dataStart = head.count
      return
    }
    let geoNames = sample.firstGeoNamesRow
    if options.format == .geoNames || options.format == nil && options.headerLine == nil && geoNames != nil {
      if let geoNames { (dataStart, dataLine) = (geoNames.range.lowerBound, geoNames.line) }
      // The dump itself never quotes, but a spreadsheet that saved it again may have.
      if syntax.delimiter == UInt8(ascii: "\t"),
        head[(geoNames ?? first).range.lowerBound] != UInt8(ascii: "\"")
      {
        syntax.quoting = .none
      }
      names = Self.geoNamesColumns
      textColumns = Array(names[1...3] + names[6...13])
      return
    }
    let isNamedTable = [".csv", ".tsv"].contains(where: file.lowercased().hasSuffix)
    guard sample.width > 1 || options.format != nil || options.delimiter != nil || isNamedTable else {
      throw Self.noTable(
        at: first, in: file,
        hint: "name its delimiter if that is unusual, or its form if it has one column"
      ).remedied(by: .delimiter, .format("csv"))
    }
    if options.format == nil, first.isScript {
      throw Self.noTable(at: first, in: file, hint: "if it is JavaScript, keep only the JSON after the =")
    }
    if options.headerLine == 0 {
      names = (0..<sample.width).map { "column\($0 + 1)" }
      (dataStart, dataLine) = (first.range.lowerBound, first.line)
      keep(sample.rows[...])
      return
    }
    let header = try Self.headerRow(of: sample, file: file, options: options)
    (dataStart, dataLine) = (header.range.upperBound, header.nextLine)
    name(after: header, usedWidth: sample.usedWidth, file: file)
    guard head.part(header.range).isUTF8 else {
      throw .encoding("\(file):\(header.line): the text is not valid UTF-8")
    }
    let rows = sample.rows.drop { $0.line <= header.line }
    keep(rows)
    quotedTextColumns = sample.quotedTextColumns(under: header)
    guard options.headerLine == nil else { return }
    if let line = sample.badQuoteLine, line < header.line {
      throw RowSyntax.badQuote(at: nil).at("\(file):\(line)").remedied(by: .headerLine)
    }
    // Numbers below a row of text show that it is a header. Without them, it may as well be the first record.
    let isShown = rows.contains { $0.looksLikeData }
    if !header.namesCoordinates,
      let title = sample.rows.prefix(while: { $0.line < header.line }).first(where: { row in
        !row.isComment
          && row.filledCount > (isShown ? max(2, sample.width * 3 / 5) : max(1, (sample.usedCount - 1) / 2))
      })
    {
      throw QueryError(
        .invalidData, "\(file):\(title.line): the header could be this row or line \(header.line)",
        hint: "name the header's line"
      ).remedied(by: .headerLine)
    }
  }

  private mutating func keep(_ rows: ArraySlice<TableSample.Row>) {
    // A very wide table is looked at less far.
    firstRows = rows.prefix(max(2, 20_000 / max(names.count, 1))).map {
      Document(Array(zip(names, $0.cells.map(Value.string))))
    }
  }

  func laterColumn(named name: String) -> Int? {
    repeatedNames[name] == nil ? nil : cells.lastIndex(of: name)
  }

  /// Whether the column `name` repeats the coordinates as a pair, as it does in a table that GeoQuery wrote.
  func holdsPoints(of keys: CoordinateKeys, in name: String) -> Bool {
    let rows = firstRows.compactMap { row in
      row.withPacked(keys.point(in:)).map { (point: $0, cell: row[name]?.stringValue) }
    }
    return !rows.isEmpty
      && rows.allSatisfy { point, cell in
        cell.flatMap { try? Value(json: $0) }?.withPacked { PlanarPoint(pair: $0, allowingMore: false) }
          == point
      }
  }

  private static func headerRow(of sample: TableSample, file: String, options: ReadOptions) throws(QueryError)
    -> TableSample.Row
  {
    if let line = options.headerLine {
      guard let row = sample.rows.first(where: { $0.line == line }) else {
        throw noHeader(in: file, on: line)
      }
      return row
    }
    if let header = sample.coordinateHeader { return header }
    // Titles, export details and group names leave columns empty. So may an index column, in a header.
    let above = sample.rows.prefix(20).prefix { $0.cells.count < sample.usedWidth || !$0.looksLikeData }
    let header =
      above.first { $0.filledCount + ($0.cells[0].isEmpty ? 1 : 0) >= sample.usedCount }
      ?? above.first { $0.namesCoordinates }
      ?? above.max { $0.filledCount < $1.filledCount }
    let next = sample.rows.dropFirst(above.count).first
    if let header, header.filledCount * 2 >= sample.usedCount || next == nil { return header }
    throw QueryError(
      .invalidData,
      "\(file):\((next ?? sample.rows[0]).line): this row looks like data, and no header stands above it",
      hint: "name the header's line, or 0 if there is none"
    ).remedied(by: .headerLine)
  }

  private static func noTable(at row: TableSample.Row, in file: String, hint: String) -> QueryError {
    QueryError(.invalidData, "\(file):\(row.line): this is neither JSON nor a table", hint: hint).showing(
      row.cells[0])
  }

  private static func noHeader(in file: String, on line: Int) -> QueryError {
    QueryError(
      .argument, "\(file): the header cannot be on line \(line), where no row starts",
      hint: "name another line"
    ).remedied(by: .headerLine)
  }

  /// An unnamed column is called by its number, and a repeated name gets a suffix.
  private mutating func name(after header: TableSample.Row, usedWidth: Int, file: String) {
    let named = (header.cells.lastIndex { !$0.isEmpty } ?? 0) + 1
    var taken = Set(header.cells)
    var seen = Set<String>()
    cells = Array(header.cells.prefix(max(named, usedWidth)))
    for (index, cell) in cells.enumerated() {
      var name =
        cell.isEmpty ? "column\(index + 1)" : cell.withBytes { CellValue.disarmedText($0)?.string } ?? cell
      if !seen.insert(name).inserted {
        repeat { name += "_\(index + 1)" } while !taken.insert(name).inserted
        let error = QueryError(
          .invalidData,
          "\(file):\(header.line): two columns are named \(cell.quoted), so the later is read as \(name.quoted)",
          hint: "rename one")
        repeatedNames[cell] =
          repeatedNames[cell] ?? .init(error, failingFrom: .required, otherwise: .suspiciousData)
      }
      names.append(name)
    }
  }
}
