import GeoQuery

/// Reads the records of JSON in any arrangement.
struct JSONRecords: RecordReader, ~Copyable {
  private let meaning: JSONLayout.Meaning
  private let isOneRecordALine: Bool
  private let lineEnd: UInt8
  private let keys: RecordKeys
  /// The key and the bounds of the task's band, while passing records over by it pays.
  private var bandKey = ByteBuffer()
  private var bandBounds = (low: 0.0, high: 0.0)
  /// It rises with each record that is skipped, and falls with each that had to be read again.
  private var bandCredit = 0
  /// A record before it is converted.
  private var unconverted = PackedWriter()

  /// `keys` are the top-level keys that a partial document needs.
  init(_ layout: JSONLayout, keys: [String], lineEnd: UInt8) {
    meaning = layout.meaning
    isOneRecordALine = layout.isOneRecordALine
    self.lineEnd = lineEnd
    self.keys = RecordKeys(wanting: keys)
  }

  mutating func read<Task>(_ block: Block, into sink: inout RecordSink<Task>) {
    let text = block.bytes
    bandCredit = 0
    if let band = sink.band {
      bandKey.truncate(to: 0)
      band.key.withUnsafeBufferPointer { bandKey.append($0) }
      (bandBounds, bandCredit) = ((band.south, band.north), 16)
    }
    if isOneRecordALine { return readLines(text, into: &sink) }
    for record in block.cut.records where !sink.hasFailed {
      _ = take(text.part(record), at: record.lowerBound, in: text, into: &sink)
    }
  }

  private mutating func readLines<Task>(_ text: Bytes, into sink: inout RecordSink<Task>) {
    var start = 0
    while start < text.count, !sink.hasFailed {
      let end = text.offset(of: lineEnd, from: start) ?? text.count
      let line = text.part(start..<end)
      var offset = line.skippingJSONSpace(from: 0)
      while offset < line.count,
        let length = take(line.part(offset..<line.count), at: start, in: text, into: &sink)
      {
        offset &+= length
      }
      if end < text.count { sink.lines.pass(lineEndAt: end) }
      start = end &+ 1
    }
  }

  /// Takes the record at the start of `text`, and returns how far the next one is, or `nil` if it is bad.
  @inline(__always)
  private mutating func take<Task>(
    _ text: Bytes, at place: Int, in block: Bytes, into sink: inout RecordSink<Task>
  )
    -> Int?
  {
    guard meaning == .documents else { return convert(text, at: place, in: block, into: &sink) }
    if bandCredit > 0 {
      let length = JSONParser.length(
        ofRecord: text, in: block, keys: keys, withPairUnder: bandKey.bytes, outside: bandBounds,
        scratch: &unconverted)
      if let length, length <= Limits.maxBytes, text.skippingJSONSpace(from: length) == text.count {
        bandCredit &+= 1
        sink.passOver()
        return text.count
      }
      bandCredit &-= 2
      unconverted.rewind(to: 0)
    }
    var length = 0
    let isTaken = sink.take(text, at: place) { isWhole, writer throws(QueryError) in
      length = try Self.parse(text, in: block, keys: keys, isWhole: isWhole, into: &writer)
    }
    return isTaken ? length : nil
  }

  @inline(never)
  private mutating func convert<Task>(
    _ text: Bytes, at place: Int, in block: Bytes, into sink: inout RecordSink<Task>
  ) -> Int? {
    let length: Int
    unconverted.rewind(to: 0)
    do {
      length = try Self.parse(text, in: block, keys: keys, isWhole: true, into: &unconverted)
    } catch {
      sink.refuse(text, at: place, for: error)
      return nil
    }
    let record = unconverted.value(at: 0)
    guard meaning == .features else {
      sink.take(parseObject: record, of: text, at: place)
      return sink.hasFailed ? nil : length
    }
    Feature.forEach(in: record) { feature in
      guard !sink.hasFailed else { return }
      if sink.notes.foreignCRS == nil {
        sink.notes.foreignCRS =
          ReferenceSystem.foreignName(in: record) ?? ReferenceSystem.foreignName(in: feature)
      }
      sink.take(text, at: place) { _, writer throws(QueryError) in try Feature.write(feature, into: &writer) }
    }
    return sink.hasFailed ? nil : length
  }

  @inline(__always)
  private static func parse(
    _ text: Bytes, in block: Bytes, keys: borrowing RecordKeys, isWhole: Bool, into writer: inout PackedWriter
  ) throws(QueryError) -> Int {
    let mark = writer.offset
    var length = 0
    do {
      length = try JSONParser.parseRecord(text, in: block, keys: keys, isWhole: isWhole, into: &writer)
    } catch {
      writer.rewind(to: mark)
      length = try ShellRecord.parse(text, after: error, into: &writer)
    }
    let next = text.skippingJSONSpace(from: length)
    guard writer.value(at: mark).kind == .document, next == text.count || text[next] == UInt8(ascii: "{"),
      length <= Limits.maxBytes
    else { throw fault(in: writer.value(at: mark), length: length, next: next) }
    return next
  }

  /// Appends the value at the start of `text`, whatever follows it, and returns its length.
  static func parseValue(_ text: Bytes, into writer: inout PackedWriter) throws(QueryError) -> Int {
    var parser = JSONParser(text)
    let mark = writer.offset
    do {
      try parser.parseValue(into: &writer)
      return parser.offset
    } catch {
      writer.rewind(to: mark)
      return try ShellRecord.parse(text, after: error, into: &writer)
    }
  }

  @inline(never)
  private static func fault(in value: PackedValue, length: Int, next: Int) -> QueryError {
    guard length <= Limits.maxBytes else { return Limits.tooLarge("the record") }
    guard value.kind == .document else {
      return QueryError(.invalidData, "expected a JSON object, found \(value.typeDescription)", span: 0..<1)
    }
    return QueryError(.invalidData, "unexpected text after the record", span: next..<next + 1)
  }
}
