import GeoQuery

/// Works out a file's packing, encoding and form from its first bytes.
struct Detector {
  /// Once the form is known: UTF-8 or BSON that starts at the first record.
  private(set) var text: SourceText
  private let options: ReadOptions
  /// Whether a large table may be typed by its first rows, for a scan to confirm.
  var mayGuess = true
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
    let isTable =
      [.csv, .tsv, .geoNames].contains(options.format)
      || [nil, .parse].contains(options.format) && !head.withUnsafeBufferPointer(JSONLayout.isJSON)
    return isTable ? .table(try table()) : .json(try json())
  }

  /// Reads the head, and takes off any gzip.
  mutating func unpack() throws(QueryError) {
    try readHead(1 << 16)
    guard head.starts(with: Inflater.magic) else { return }
    text.source = try text.source.inflated()
    try readHead(1 << 16)
  }

  /// Converts the unpacked text from an encoding that is given or evident.
  mutating func decode() throws(QueryError) {
    func refusal(_ message: String, hint: String) -> QueryError {
      QueryError(.invalidData, message, hint: hint).at(text.name)
    }
    if let foreign = Self.foreignForms.first(where: { $0.starts.contains { head.starts(with: $0) } }) {
      throw refusal("this \(foreign.kind), not a data file that can be read", hint: foreign.advice)
    }
    if options.encoding == nil,
      head.starts(with: [0xFF, 0xFE, 0, 0]) || head.starts(with: [0, 0, 0xFE, 0xFF])
    {
      throw refusal("this is in UTF-32", hint: "name that encoding").remedied(by: .encoding("utf-32"))
    }
    try convert(from: options.encoding ?? TextEncoding(evidentIn: head) ?? .utf8)
    let start = head.prefix(512)
    guard start.count(where: { $0 < 9 }) * 10 <= start.count else {
      throw refusal("this is binary data, not text", hint: "export it as JSON, GeoJSON or CSV")
    }
  }

  /// Whether the text has neither a given encoding nor a byte-order mark.
  private var isEncodingOpen: Bool { options.encoding == nil && text.start == 0 }

  private var headSurvey: EncodingSurvey {
    head.withUnsafeBufferPointer { EncodingSurvey(head: $0, isWhole: isWhole) }
  }

  private mutating func json() throws(QueryError) -> JSONLayout {
    // A stray byte in what should be UTF-8 is a bad record, and no reason to read the rest another way.
    if isEncodingOpen, case let survey = headSurvey, survey.invalidRuns > 1,
      let encoding = try? survey.encoding()
    {
      try convert(from: encoding)
    }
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

  private mutating func table() throws(QueryError) -> TableLayout {
    var header = try tableHeader()
    text.source = try withFileNameInErrors { () throws(QueryError) in try text.source.rereadable() }
    if let guessed = try guessedTable(header) { return guessed }
    if isEncodingOpen {
      let encoding = try withFileNameInErrors { () throws(QueryError) in
        try EncodingSurvey(of: text.source).encoding()
      }
      try convert(from: encoding)
      if encoding != .utf8 { header = try tableHeader() }
    }
    let untyped = try TableLayout(header, file: text.name, options: options)
    var survey = TableSurvey(width: header.names.count)
    text = rows(under: header)
    try survey.add(text, layout: untyped)
    return try untyped.typed(by: survey, of: text, options: options)
  }

  /// The layout that a large table's first block gives, unless that leaves a doubt.
  private mutating func guessedTable(_ header: TableHeader) throws(QueryError) -> TableLayout? {
    guard mayGuess, text.source.size ?? .max > text.blockSize * 2, headSurvey.invalidRuns == 0 else {
      return nil
    }
    let (rows, untyped) = (rows(under: header), try TableLayout(header, file: text.name, options: options))
    var survey = TableSurvey(width: header.names.count)
    try survey.add(rows, layout: untyped, firstBlockOnly: true)
    guard !survey.hasBadText, var layout = try? untyped.typed(by: survey, of: rows, options: options),
      layout.pointProblem == nil
    else { return nil }
    layout.guess = .init(untyped: untyped, isEncodingOpen: isEncodingOpen)
    text = rows
    return layout
  }

  private func rows(under header: TableHeader) -> SourceText {
    var rows = text
    (rows.start, rows.firstLine) = (text.start + header.dataStart, header.dataLine)
    return rows
  }

  private mutating func tableHeader() throws(QueryError) -> TableHeader {
    try readUntilDecided { [name = text.name, options] head, isWhole, lineEnd throws(QueryError) in
      try TableHeader(head: head, isWhole: isWhole, lineEnd: lineEnd, file: name, options: options)
    }
  }

  /// Shows `judge` more and more of the file until it has an answer.
  private mutating func readUntilDecided<Answer>(
    _ judge: (Bytes, _ isWhole: Bool, _ lineEnd: UInt8) throws(QueryError) -> Answer?
  ) throws(QueryError) -> Answer {
    while true {
      let (feeds, returns) = head.withUnsafeBufferPointer { ($0.occurrences(of: 10), $0.occurrences(of: 13)) }
      text.lineEnd = returns > feeds * 2 ? UInt8(ascii: "\r") : UInt8(ascii: "\n")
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

  private mutating func convert(from encoding: TextEncoding) throws(QueryError) {
    guard encoding != .utf8 else { return }
    text.source = try withFileNameInErrors { () throws(QueryError) in try encoding.decode(text.source) }
    try readHead(1 << 16)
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
