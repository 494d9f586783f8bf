import GeoQuery

/// The first rows of a table, divided by the delimiter that fits them best.
struct TableSample {
  struct Row {
    var cells: [String]
    var range: Range<Int>
    var line: Int
    var nextLine: Int
    /// For each cell, whether it stands in quotes that keep no spaces.
    var areQuoted: [Bool]

    var filledCount: Int { cells.count { !$0.isEmpty } }

    var namesCoordinates: Bool { !CoordinateColumns.candidates(among: cells).isEmpty }

    var isComment: Bool { cells[0].hasPrefix("# ") }

    /// Such as `var places = {"type": …`, in which web maps keep their data.
    var isScript: Bool {
      ["var ", "let ", "const ", "export "].contains(where: cells[0].hasPrefix) && cells[0].contains("=")
    }

    /// An id first, a feature class seventh, and nineteen columns.
    var hasGeoNamesShape: Bool {
      cells.count >= 19 && cells[19...].allSatisfy(\.isEmpty) && Double(cells[0]) != nil
        && cells[6].utf8.count <= 1
    }

    /// Names may be years, but not fractions, JSON, places, or a number in the first column.
    var looksLikeData: Bool {
      guard filledCount > 2 || filledCount == cells.count && cells.count > 1, !namesCoordinates else {
        return false
      }
      return cells.enumerated().contains { index, cell in
        let number = cell.withBytes {
          WrittenNumber(ungrouped: $0) ?? Amount($0).flatMap { WrittenNumber(ungrouped: $0.digits) }
        }
        return cell.hasPrefix("{\"") || ["true", "false", "n/a"].contains(cell.lowercased())
          || cell.withBytes(\.spellsLocation)
          || number.map { index == 0 || !(1000...2999).contains($0.integer ?? 0) } == true
      }
    }

    /// Whether the cell stands in quotes that nothing in it calls for.
    func isNeedlesslyQuoted(_ column: Int) -> Bool {
      areQuoted[column] && !cells[column].isEmpty && !cells[column].withBytes(CellValue.needsQuotes)
    }
  }

  let syntax: RowSyntax
  /// Those that are neither blank nor badly quoted.
  private(set) var rows: [Row] = []
  /// The commonest number of cells.
  private(set) var width = 0
  /// How many columns of such rows hold any text, and how far they reach.
  private(set) var usedCount = 0
  private(set) var usedWidth = 0
  /// The line of the first row of several cells that is badly quoted.
  private(set) var badQuoteLine: Int?
  /// The line of a first row that has too many cells. The sample ends before any such row.
  private(set) var tooWideLine: Int?

  init(head: Bytes, isWhole: Bool, lineEnd: UInt8, options: ReadOptions) {
    // Excel's own way to name the delimiter is a first line such as `sep=;`.
    let quote = head.first == UInt8(ascii: "\"") ? 1 : 0
    let isDeclared = head.count > 4 + quote && head.part(quote..<quote + 4).string.lowercased() == "sep="
    let start = isDeclared ? head.offset(of: lineEnd).map { $0 + 1 } ?? head.count : 0
    let isTabbed = options.format == .tsv || options.format == .geoNames
    let given =
      options.delimiter?.asciiValue ?? (isDeclared ? head[quote + 4] : isTabbed ? UInt8(ascii: "\t") : nil)
    let limit = 100 + min(max(options.headerLine ?? 0, 0), 100_000)
    let samples = (given.map { [$0] } ?? Array(",;\t|".utf8)).map { delimiter in
      TableSample(
        RowSyntax(delimiter: delimiter), head, from: start, isWhole: isWhole, lineEnd: lineEnd, limit: limit)
    }
    let merits = samples.map(\.merit)
    self = samples[merits.indices.max { merits[$0] < merits[$1] } ?? 0]
  }

  private init(_ syntax: RowSyntax, _ head: Bytes, from start: Int, isWhole: Bool, lineEnd: UInt8, limit: Int)
  {
    self.syntax = syntax
    var (offset, cells) = (start, [RowSyntax.Cell]())
    var scratch = ByteBuffer()
    var lines = LineCounter(head, lineEnd: lineEnd)
    while offset < head.count, rows.count < limit {
      offset = head.skippingLineEnds(from: offset)
      cells.removeAll(keepingCapacity: true)
      let row = syntax.split(head, from: offset, isLast: isWhole) {
        if cells.count <= RowSyntax.mostCells { cells.append($0) }
      }
      let isTooWide = cells.count > RowSyntax.mostCells
      if isTooWide, rows.isEmpty { tooWideLine = lines.line(at: offset) + 1 }
      guard let end = row.end, !isTooWide else { break }
      if case .whole = row, cells.contains(where: { !$0.range.isEmpty }) {
        let texts = cells.map { $0.text(in: head, scratch: &scratch).string.trimmingSpaces }
        rows.append(
          Row(
            cells: texts, range: offset..<end, line: lines.line(at: offset) + 1,
            nextLine: lines.line(at: end) + 1,
            areQuoted: cells.map {
              $0.range.lowerBound > offset && head[$0.range.lowerBound - 1] == UInt8(ascii: "\"")
                && head.part($0.range).withoutPadding.count == $0.range.count
            }))
      } else if case .badQuote = row, cells.count > 1, badQuoteLine == nil {
        badQuoteLine = lines.line(at: offset) + 1
      }
      offset = end
    }
    let frequencies = Dictionary(rows.map { ($0.cells.count, 1) }, uniquingKeysWith: +)
    width = frequencies.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key ?? 0
    let used = (0..<width).filter { column in
      rows.contains { $0.cells.count == width && !$0.cells[column].isEmpty }
    }
    (usedCount, usedWidth) = (used.count, (used.last ?? -1) + 1)
  }

  /// A delimiter is good if it reveals coordinate names, makes rows of one width, and makes many columns.
  private var merit: (Int, Int, Int) {
    guard firstGeoNamesRow == nil else { return (3, 0, 0) }
    guard width > 1 else { return (0, tooWideLine == nil ? 0 : 1, 0) }
    let hasNames = rows.prefix(20).contains { $0.namesCoordinates }
    return (hasNames ? 2 : 1, rows.count { $0.cells.count == width }, width)
  }

  /// The columns in which quotes mark numbers as text. That takes a writer that quotes no ordinary word.
  func quotedTextColumns(under header: Row) -> Set<Int> {
    let data = rows.filter { $0.line > header.line }
    var (marked, bare, hasBareCell) = (Set<Int>(), Set<Int>(), false)
    for row in data + [header] {
      for (column, cell) in row.cells.enumerated() where !cell.isEmpty {
        if row.isNeedlesslyQuoted(column) {
          guard row.line != header.line, cell.withBytes(CellValue.isMistakable) else { return [] }
          marked.insert(column)
        } else if !row.areQuoted[column], row.line != header.line {
          hasBareCell = true
          if !bare.contains(column), cell.withBytes(CellValue.isMistakable) { bare.insert(column) }
        }
      }
    }
    return hasBareCell ? marked.subtracting(bare) : []
  }

  /// The first row of a GeoNames dump, below any title. Without the tabs, it takes a time zone to tell one.
  var firstGeoNamesRow: Row? {
    guard let first = rows.first(where: { $0.filledCount > 1 }), first.hasGeoNamesShape else { return nil }
    let isConfirmed = rows.contains { row in
      row.hasGeoNamesShape && (syntax.delimiter == UInt8(ascii: "\t") || row.cells[17].contains("/"))
        && row.cells[4...5].allSatisfy { $0.isEmpty || $0.withBytes { WrittenNumber(ungrouped: $0) } != nil }
    }
    return isConfirmed ? first : nil
  }

  /// The fullest early row that names coordinates and stands above some. A title may mention them too.
  var coordinateHeader: Row? {
    func merit(_ row: Row) -> (Int, Int) { (row.isComment ? 0 : 1, min(row.filledCount, usedCount)) }
    return rows.prefix(20).filter { row in
      row.cells.count >= usedWidth
        && CoordinateColumns.candidates(among: row.cells).contains { pair in
          rows.contains { later in
            later.line > row.line && later.cells.count > pair.latitude
              && later.cells[pair.latitude].withBytes { WrittenDegrees($0, axis: .latitude) } != nil
          }
        }
    }.max { merit($0) < merit($1) }
  }
}
