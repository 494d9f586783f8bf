import GeoQuery

/// Works out a file's packing, encoding and form from its first bytes.
struct Detector {
  /// Once the form is known: UTF-8 or BSON that starts at the first record.
  private(set) var text: SourceText
  private let options: ReadOptions
  /// The first bytes of the source, after any byte-order mark.
  private(set) var head: [UInt8] = []
  private var isWhole = false

  private static let foreignForms: [(starts: [[UInt8]], kind: String, advice: String)] = [
    ([[0x28, 0xB5, 0x2F, 0xFD]], "is compressed with zstd", "unpack it, or pipe it in through zstdcat"),
    ([[0x50, 0x4B, 3, 4]], "is a zip archive or an Excel workbook", "unpack it, or save the sheet as CSV"),
    ([[0xD0, 0xCF, 0x11, 0xE0]], "is an Excel workbook", "save the sheet as CSV"),
    ([[0x6D, 0xE2, 0x99, 0x81]], "is an archive of mongodump's", "dump the database to a folder"),
    (bytes("<?xml", "<kml", "<gpx"), "is XML", "convert it to GeoJSON or CSV, as with ogr2ogr"),
    (bytes("<!DOCTYPE", "<!doctype", "<html"), "is a web page", "download the raw file"),
  ]

  private static func bytes(_ texts: String...) -> [[UInt8]] { texts.map { Array($0.utf8) } }

  init(text: SourceText, options: ReadOptions) {
    (self.text, self.options) = (text, options)
    self.text.firstLine = 1
  }

  mutating func detect() throws(QueryError) -> FileLayout {
    try unpack()
    if options.format == .bson || options.format == nil && head.withUnsafeBufferPointer(BSONFramer.isBSON) {
      return .bson
    }
    try decode()
    let isJSON = head.withUnsafeBufferPointer(JSONLayout.isJSON)
    guard [.csv, .tsv, .geoNames].contains(options.format) else {
      return [nil, .parse].contains(options.format) && !isJSON ? .table(try table()) : .json(try json())
    }
    guard !isJSON || !"{[".utf8.contains(head.first ?? 0) || !head.prefix(4096).includesJSONKey else {
      throw QueryError(
        .invalidData, "\(text.name): this is JSON, not a table", hint: "name no form, or the right one"
      )
      .remedied(by: .format("json"))
    }
    return .table(try table())
  }

  /// Reads the head, and takes off any gzip.
  mutating func unpack() throws(QueryError) {
    try readHead(1 << 16)
    guard head.starts(with: Inflater.magic) else { return }
    text.source = try text.source.inflated()
    try readHead(1 << 16)
  }

  /// Converts the unpacked text from the encoding that its byte-order mark or the options name.
  mutating func decode() throws(QueryError) {
    if let foreign = Self.foreignForms.first(where: { $0.starts.contains { head.starts(with: $0) } }) {
      throw QueryError(
        .invalidData, "\(text.name): this \(foreign.kind), not a data file that can be read",
        hint: foreign.advice)
    }
    if text.start == 0, let encoding = TextEncoding(markedIn: head) ?? options.encoding, encoding != .utf8 {
      text.source = try withFileNameInErrors { () throws(QueryError) in try encoding.decode(text.source) }
      try readHead(1 << 16)
    }
    let start = head.prefix(512)
    guard start.count(where: { $0 < 9 }) * 10 <= start.count else {
      throw QueryError(
        .invalidData, "\(text.name): this is binary data, or UTF-16 without a byte-order mark",
        hint: "export it as JSON, GeoJSON or CSV, or name its encoding, such as utf-16le or utf-16be"
      ).remedied(by: .encoding(nil))
    }
  }

  private mutating func json() throws(QueryError) -> JSONLayout {
    let layout = try readUntilDecided { [options] head, isWhole, lineEnd in
      JSONLayout(head: head, isWhole: isWhole, lineEnd: lineEnd, options: options)
    }
    guard options.format != nil || layout.wrapper?.isTopoJSON != true else {
      throw QueryError(
        .invalidData, "\(text.name): this is TopoJSON, whose shapes cannot be read",
        hint: "convert it to GeoJSON, as with topo2geo or ogr2ogr")
    }
    return layout
  }

  /// A large table is typed by its first block, for a scan to confirm, unless that leaves a doubt.
  private mutating func table() throws(QueryError) -> TableLayout {
    let header = try readUntilDecided {
      [name = text.name, options] head, isWhole, lineEnd throws(QueryError) in
      try TableHeader(head: head, isWhole: isWhole, lineEnd: lineEnd, file: name, options: options)
    }
    text.source = try withFileNameInErrors { () throws(QueryError) in try text.source.rereadable() }
    (text.start, text.firstLine) = (text.start + header.dataStart, header.dataLine)
    let untyped = try TableLayout(header, file: text.name, options: options)
    func survey(firstBlockOnly: Bool) throws(QueryError) -> TableSurvey {
      var survey = TableSurvey(width: header.names.count)
      try survey.add(text, layout: untyped, firstBlockOnly: firstBlockOnly)
      return survey
    }
    if text.source.size ?? .max > text.blockSize * 2, case let first = try survey(firstBlockOnly: true),
      var layout = try? untyped.typed(by: first, of: text, options: options), layout.pointProblem == nil
    {
      layout.isGuess = true
      return layout
    }
    return try untyped.typed(by: survey(firstBlockOnly: false), of: text, options: options)
  }

  mutating func findLineEnd() {
    let (feeds, returns) = head.withUnsafeBufferPointer { ($0.occurrences(of: 10), $0.occurrences(of: 13)) }
    text.lineEnd = returns > feeds * 2 ? UInt8(ascii: "\r") : UInt8(ascii: "\n")
  }

  /// Shows `judge` more and more of the file until it has an answer.
  private mutating func readUntilDecided<Answer>(
    _ judge: (Bytes, _ isWhole: Bool, _ lineEnd: UInt8) throws(QueryError) -> Answer?
  ) throws(QueryError) -> Answer {
    while true {
      findLineEnd()
      let answer = try head.withUnsafeBufferPointer { head throws(QueryError) in
        try judge(head, isWhole, text.lineEnd)
      }
      if let answer { return answer }
      guard head.count <= Limits.maxBytes + (1 << 16) else {
        throw Limits.tooLarge("the first record").at("\(text.name):1")
      }
      try readHead(min(max(head.count, 1 << 14) * 4, Limits.maxBytes + (1 << 17)))
    }
  }

  private mutating func readHead(_ count: Int) throws(QueryError) {
    head = []
    (head, isWhole) = try withFileNameInErrors { () throws(QueryError) in try text.source.head(count) }
    if isWhole, text.source.size == nil { text.source = .memory(head) }
    // A tool that adds a mark may not notice that there is one.
    text.start = 0
    while head[text.start...].starts(with: TextEncoding.utf8Mark) {
      text.start += TextEncoding.utf8Mark.count
    }
    if text.start > 0 { head.removeFirst(text.start) }
  }

  private func withFileNameInErrors<Output>(_ body: () throws(QueryError) -> Output) throws(QueryError)
    -> Output
  {
    do {
      return try body()
    } catch {
      throw error.at(text.name)
    }
  }
}

extension ArraySlice<UInt8> {
  /// Whether a quote and a colon follow each other, as they do in no table whose quotes are right.
  fileprivate var includesJSONKey: Bool { firstRange(of: "\":".utf8) != nil }
}
