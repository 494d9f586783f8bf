import GeoQuery

/// Turns the cells of a row into a document.
struct RowDecoder: ~Copyable {
  /// A ``ColumnField`` that holds no references, so that reading one counts none.
  private struct Field {
    /// Where its key lies in `keys`.
    var key: Range<Int>
    var column: Int?
    var type = ColumnType.text
    /// Where its children lie in `fields`.
    var children = 0..<0
    var isArray = false
  }

  private var fields: [Field] = []
  private var keys = ByteBuffer()
  private var allFields = 0..<0
  private var wantedFields = 0..<0
  private let coordinates: CoordinateColumns?
  private var pointKey = 0..<0
  private let wantsPoint: Bool
  private let wraps: Bool
  private var unquoted = ByteBuffer()

  /// `keys` are the top-level keys that a partial document needs.
  init(_ layout: TableLayout, keys: [String]) {
    let wanted = Set(keys.map { Array($0.utf8) })
    let pointName = Array((layout.point?.field ?? "").utf8)
    (coordinates, wantsPoint) = (layout.point?.columns, wanted.contains(pointName))
    wraps = layout.point?.wraps == true
    let tree = ColumnField.fields(for: layout.names)
    allFields = add(tree, types: layout.types)
    wantedFields = add(tree.filter { wanted.contains($0.key) }, types: layout.types)
    pointKey = add(key: pointName)
  }

  private mutating func add(_ siblings: [ColumnField], types: [ColumnType]) -> Range<Int> {
    var added: [Field] = []
    for field in siblings {
      added.append(
        Field(
          key: add(key: field.key), column: field.column, type: field.column.map { types[$0] } ?? .text,
          children: add(field.children, types: types), isArray: field.isArray))
    }
    fields += added
    return fields.count - added.count..<fields.count
  }

  private mutating func add(key: [UInt8]) -> Range<Int> {
    key.withUnsafeBufferPointer { keys.append($0) }
    return keys.count - key.count..<keys.count
  }

  /// `row` must fit the table, and be valid UTF-8.
  @inline(never)
  mutating func write(
    _ row: borrowing RowCells, in text: Bytes, isWhole: Bool, into writer: inout PackedWriter
  ) {
    let mark = writer.begin(.document)
    write(isWhole ? allFields : wantedFields, of: row, in: text, depth: 1, into: &writer)
    if isWhole || wantsPoint, let coordinates,
      let latitude = text.degrees(in: row.cells[coordinates.latitude].range, axis: .latitude),
      let longitude = text.degrees(in: row.cells[coordinates.longitude].range, axis: .longitude)
    {
      writer.key(bytes: keys.bytes.part(pointKey))
      writer.append(longitude: wraps ? CoordinateKeys.wrapped(longitude) : longitude, latitude: latitude)
    }
    writer.end(mark)
  }

  private mutating func write(
    _ siblings: Range<Int>, asArray isArray: Bool = false, of row: borrowing RowCells, in text: Bytes,
    depth: Int,
    into writer: inout PackedWriter
  ) {
    // In an array, a gap is null, and what is empty at the end is left off.
    var gaps = 0
    for index in siblings {
      let field = fields[index]
      guard field.column.map({ !row.cells[$0].range.isEmpty }) ?? hasText(field.children, in: row) else {
        gaps &+= 1
        continue
      }
      let start = writer.offset
      if isArray {
        for _ in 0..<exchange(&gaps, with: 0) { writer.append(.null) }
      } else {
        writer.key(bytes: keys.bytes.part(field.key))
      }
      if let column = field.column {
        guard !write(row.cells[column], as: field.type, in: text, depth: depth, into: &writer) else {
          continue
        }
        if isArray { writer.append(.null) } else { writer.rewind(to: start) }
      } else {
        let mark = writer.begin(field.isArray ? .array : .document)
        write(field.children, asArray: field.isArray, of: row, in: text, depth: depth + 1, into: &writer)
        writer.end(mark)
      }
    }
  }

  private func hasText(_ siblings: Range<Int>, in row: borrowing RowCells) -> Bool {
    for field in fields[siblings] {
      if let column = field.column, !row.cells[column].range.isEmpty { return true }
      if hasText(field.children, in: row) { return true }
    }
    return false
  }

  /// Returns false, with nothing written, if the cell stands for no value.
  @inline(__always)
  private mutating func write(
    _ cell: RowSyntax.Cell, as type: ColumnType, in text: Bytes, depth: Int, into writer: inout PackedWriter
  ) -> Bool {
    switch type {
    case .integer(let mark):
      guard let integer = text.plainNumber(filling: cell.range, mark: mark)?.integer else { break }
      writer.append(integer: integer)
      return true
    case .double(let mark):
      guard let number = text.plainNumber(filling: cell.range, mark: mark), number.wholeDigits < 16 else {
        break
      }
      writer.append(double: number.double)
      return true
    case .degrees(let axis):
      guard let degrees = text.degrees(in: cell.range, axis: axis) else { break }
      writer.append(double: degrees)
      return true
    case .text, .onlyNumbers, .boolean, .json, .objectID, .date: break
    }
    let cell = cell.text(in: text, scratch: &unquoted)
    if Self.write(cell, as: type, depth: depth, into: &writer) { return true }
    if case .onlyNumbers = type { return false }
    guard type == .text || !cell.isPlaceholder else { return false }
    writer.append(string: CellValue.disarmedText(cell) ?? cell)
    return true
  }

  @inline(never)
  private static func write(_ cell: Bytes, as type: ColumnType, depth: Int, into writer: inout PackedWriter)
    -> Bool
  {
    switch type {
    case .text: return CellValue.guardedText(cell).map { writer.append(string: $0) } != nil
    case .json: return CellValue.writeJSON(cell, maxDepth: Limits.maxDepth - depth, into: &writer)
    case .boolean: return CellValue.boolean(cell).map { writer.append(.bool($0)) } != nil
    case .objectID: return CellValue.objectID(cell).map { writer.append(.objectID($0)) } != nil
    case .date:
      let milliseconds = CellValue.scriptDate(cell) ?? ISODate.milliseconds(from: cell.string)
      return milliseconds.map { writer.append(.date(milliseconds: $0)) } != nil
    case .degrees(let axis):
      return WrittenDegrees(cell, axis: axis).map { writer.append(double: $0.value) } != nil
    case .integer(let mark), .double(let mark), .onlyNumbers(let mark):
      let amount = WrittenNumber(cell, mark: mark) == nil ? Amount(cell) : nil
      guard let number = WrittenNumber(amount?.digits ?? cell, mark: mark) else { return false }
      let isNegated = amount?.isNegated == true
      // An integer that no double holds keeps its digits.
      if let integer = number.integer, type != .double(mark: mark) || integer.magnitude > 1 << 53 {
        writer.append(integer: isNegated ? 0 &- integer : integer)
      } else {
        writer.append(double: isNegated ? -number.double : number.double)
      }
      return true
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  @inline(__always)
  fileprivate func degrees(in cell: Range<Int>, axis: Axis) -> Double? {
    guard !cell.isEmpty else { return nil }
    return plainNumber(filling: cell)?.double ?? WrittenDegrees(part(cell), axis: axis)?.value
  }
}
