import GeoQuery
import GeoQueryFiles

/// Rows of cells, put aside until the last document has shown which columns there are.
struct RowSpool: ~Copyable {
  private struct CellHeader {
    /// ``RowSpool/rowEnd`` after a row's last cell.
    var column: UInt32
    var length: UInt32
  }

  private static var rowEnd: UInt32 { .max }

  /// The top-level keys, in the order of their first appearance.
  private(set) var columns: [[UInt8]] = []
  private var numbers: [[UInt8]: Int] = [:]
  private let spool = Spool()
  private var row = ByteBuffer()
  private var cell = ByteBuffer()

  /// `render` appends the text of one value, given its column.
  mutating func add(_ document: PackedValue, render: (PackedValue, Int, inout ByteBuffer) -> Void)
    throws(QueryError)
  {
    row.truncate(to: 0)
    var expected = 0
    for (key, value) in document.fields {
      let column =
        expected < columns.count && columns[expected].elementsEqual(key) ? expected : number(of: Array(key))
      cell.truncate(to: 0)
      render(value, column, &cell)
      append(CellHeader(column: UInt32(column), length: UInt32(cell.count)))
      row.append(cell.bytes)
      expected = column + 1
    }
    append(CellHeader(column: Self.rowEnd, length: 0))
    try spool.append(row.bytes)
  }

  /// Calls `body` with each row's cells, one for every column. Of a repeated key, the first value counts.
  func forEachRow(_ body: ([Bytes?]) throws(OutputError) -> Void) throws {
    var cells = [Bytes?](repeating: nil, count: columns.count)
    var failure: OutputError?
    try spool.finish().forEachRun { bytes, _ in
      var (rowStart, offset) = (0, 0)
      for index in cells.indices { cells[index] = nil }
      while failure == nil, offset + MemoryLayout<CellHeader>.size <= bytes.count {
        let header = UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: offset, as: CellHeader.self)
        let start = offset + MemoryLayout<CellHeader>.size
        offset = start + Int(header.length)
        if header.column == Self.rowEnd {
          do throws(OutputError) { try body(cells) } catch { failure = error }
          for index in cells.indices { cells[index] = nil }
          rowStart = offset
        } else if offset <= bytes.count, cells[Int(header.column)] == nil {
          cells[Int(header.column)] = bytes.part(start..<offset)
        }
      }
      return failure == nil ? rowStart : bytes.count
    }
    if let failure { throw failure }
  }

  private mutating func number(of key: [UInt8]) -> Int {
    if let number = numbers[key] { return number }
    numbers[key] = columns.count
    columns.append(key)
    return columns.count - 1
  }

  private mutating func append(_ header: CellHeader) {
    withUnsafeBytes(of: header) { row.append($0.assumingMemoryBound(to: UInt8.self)) }
  }
}

extension ByteBuffer {
  /// Appends a value as a cell shows it: text, dates and ids bare, null as nothing, and the rest as JSON.
  mutating func appendCellText(_ value: PackedValue) {
    switch value.kind {
    case .string: append(value.contents)
    case .null: break
    case .double where value.number?.isFinite == false:
      append(value.number?.isNaN == true ? "NaN" : value.number == .infinity ? "Infinity" : "-Infinity")
    case .date, .objectID, .decimal:
      switch Value(copying: value) {
      case .objectID(let id): append("ObjectId(\(id))")
      case .decimal(let number): append(number.description)
      case .date(let milliseconds): append(ISODate.text(from: milliseconds) ?? Value(copying: value).json)
      default: appendJSON(value)
      }
    case .bool, .int32, .int64, .double, .document, .array, .binary, .pattern, .timestamp, .minKey, .maxKey:
      appendJSON(value)
    }
  }
}
