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
  private(set) var warnings: [QueryWarning] = []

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
      return
    }
    let header = try Self.headerRow(of: sample, file: file, options: options)
    (dataStart, dataLine) = (header.range.upperBound, header.nextLine)
    name(after: header, usedWidth: sample.usedWidth, file: file)
    let skipped = sample.rows.prefix { $0.line < header.line }
    if options.headerLine == nil,
      let row = skipped.first(where: { !$0.isComment && $0.filledCount > max(2, sample.width * 3 / 5) })
    {
      let message = "this row was passed over as a title, and line \(header.line) taken as the header"
      warnings.append(
        QueryWarning(
          .suspiciousData, "\(file):\(row.line): \(message); name the header's line to settle it",
          remedies: [.headerLine]))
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
    QueryError(
      .invalidData, "\(file):\(row.line): this is neither JSON nor a table: \(row.cells[0].quoted)",
      hint: hint)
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
    for (index, cell) in header.cells.prefix(max(named, usedWidth)).enumerated() {
      var name = cell.isEmpty ? "column\(index + 1)" : cell
      if !seen.insert(name).inserted {
        repeat { name += "_\(index + 1)" } while !taken.insert(name).inserted
        let message = "two columns are named \(cell.quoted), so the later is read as \(name.quoted)"
        if warnings.count < 10 {
          warnings.append(QueryWarning(.suspiciousData, "\(file):\(header.line): \(message)"))
        }
      }
      names.append(name)
    }
  }
}
