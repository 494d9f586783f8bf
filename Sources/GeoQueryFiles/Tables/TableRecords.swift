import GeoQuery

/// Reads the rows of a table. While the types are a guess, it surveys every cell on the way.
struct TableRecords: RecordReader, ~Copyable {
  private var row: RowCells
  private var decoder: RowDecoder
  private var surveyor: TableSurveyor
  private let isSurveying: Bool
  private let holdsParseObjects: Bool
  private let pointers: [String: String]
  /// The key of the table's point, and the column of its latitudes.
  private let point: (key: [UInt8], latitude: Int)?
  /// A row before it is converted from Parse's form.
  private var unconverted = PackedWriter()

  /// `keys` are the top-level keys that a partial document needs.
  init(_ layout: TableLayout, keys: [String], lineEnd: UInt8) {
    row = RowCells(layout)
    decoder = RowDecoder(layout, keys: keys)
    surveyor = TableSurveyor(layout, lineEnd: lineEnd)
    isSurveying = layout.isGuess
    (holdsParseObjects, pointers) = (layout.holdsParseObjects, layout.pointers)
    // Converting a row from Parse's form may find a fault in it, so none is skipped.
    point = layout.holdsParseObjects ? nil : layout.point.map { (Array($0.field.utf8), $0.columns.latitude) }
  }

  mutating func read<Task>(_ block: Block, into sink: inout RecordSink<Task>) {
    let text = block.bytes
    let hasBadText = !text.isUTF8
    let band = sink.band.flatMap { band in
      point.flatMap { $0.key == band.key ? (column: $0.latitude, south: band.south, north: band.north) : nil }
    }
    row.startBlock()
    if isSurveying { surveyor.start(text) }
    while !sink.hasFailed, row.advance(in: text) {
      let (record, place) = (text.part(row.range), row.range.lowerBound)
      guard row.fits, !hasBadText || record.isUTF8 else {
        sink.refuse(record, at: place, for: row.fault)
        continue
      }
      if isSurveying { surveyor.add(row, in: text) }
      if record.count > Limits.maxBytes + 2 {
        sink.refuse(record, at: place, for: Limits.tooLarge("the row"))
      } else if let band, !row.cells[band.column].range.isEmpty,
        text.plainNumber(filling: row.cells[band.column].range)?.isPlainlyOutside(band.south, band.north)
          == true
      {
        sink.passOver()
      } else if holdsParseObjects {
        unconverted.rewind(to: 0)
        decoder.write(row, in: text, isWhole: true, into: &unconverted)
        sink.take(parseObject: unconverted.value(at: 0), of: record, at: place, pointers: pointers)
      } else {
        sink.take(record, at: place) { isWhole, writer in
          decoder.write(row, in: text, isWhole: isWhole, into: &writer)
        }
      }
    }
    if isSurveying { sink.notes.survey = surveyor.finish(text) }
  }
}
