import GeoQuery

/// How a file holds its documents.
enum FileLayout: Sendable {
  case json(JSONLayout)
  case table(TableLayout)

  /// Works out the layout, and leaves `text` as UTF-8 that starts at the first record.
  init(detectingIn text: inout SourceText, options: ReadOptions) throws(QueryError) {
    var detector = Detector(text: text, options: options)
    self = try detector.detect()
    text = detector.text
  }

  var warnings: [QueryWarning] {
    switch self {
    case .json(let json): json.warnings
    case .table(let table): table.warnings
    }
  }

  /// The field in which the reader, and not the file, puts the location.
  var ownLocationField: String? {
    switch self {
    case .json(let json): json.meaning == .features ? Feature.locationField : nil
    case .table(let table): table.point?.field
    }
  }

  func framer(lineEnd: UInt8) -> any Framer {
    switch self {
    case .json(let json) where json.isOneRecordALine: LineFramer(lineEnd: lineEnd)
    case .json(let json): JSONFramer(envelope: json.envelope, lineEnd: lineEnd)
    case .table(let table): table.syntax
    }
  }
}

struct Detector {
  var text: SourceText
  let options: ReadOptions
  /// The first bytes of the source, after any byte-order mark.
  private(set) var head: [UInt8] = []
  private var isWhole = false

  private static let foreignForms: [(starts: [[UInt8]], kind: String, advice: String)] = [
    ([[0x1F, 0x8B]], "is compressed with gzip", "pipe it in: zcat FILE | geoquery … -"),
    ([[0x28, 0xB5, 0x2F, 0xFD]], "is compressed with zstd", "pipe it in: zstdcat FILE | geoquery … -"),
    ([[0x50, 0x4B, 3, 4]], "is a zip archive or an Excel workbook", "unpack it, or save the sheet as CSV"),
    ([[0xD0, 0xCF, 0x11, 0xE0]], "is an Excel workbook", "save the sheet as CSV"),
    ([[0xFF, 0xFE, 0, 0], [0, 0, 0xFE, 0xFF]], "is in UTF-32", "convert it to UTF-8, as with iconv"),
    (bytes("<?xml", "<kml", "<gpx"), "is XML", "convert it to GeoJSON or CSV, as with ogr2ogr"),
    (bytes("<!DOCTYPE", "<!doctype", "<html"), "is a web page", "download the raw file"),
  ]

  private static func bytes(_ texts: String...) -> [[UInt8]] { texts.map { Array($0.utf8) } }

  init(text: SourceText, options: ReadOptions) { (self.text, self.options) = (text, options) }

  mutating func detect() throws(QueryError) -> FileLayout {
    try withFileNameInErrors { this throws(QueryError) in try this.decode() }
    let isTable =
      [.csv, .tsv, .geoNames].contains(options.format)
      || [nil, .parse].contains(options.format) && !head.withUnsafeBufferPointer(JSONLayout.isJSON)
    return isTable ? .table(try table()) : .json(try json())
  }

  mutating func decode() throws(QueryError) {
    try readHead(1 << 16)
    if let foreign = Self.foreignForms.first(where: { $0.starts.contains { head.starts(with: $0) } }) {
      throw QueryError(
        .invalidData, "this \(foreign.kind), not a data file that can be read", hint: foreign.advice)
    }
    try convert(from: options.encoding ?? TextEncoding(evidentIn: head) ?? .utf8)
    let start = head.prefix(512)
    guard start.count(where: { $0 < 9 }) * 10 <= start.count else {
      throw QueryError(
        .invalidData, "this is binary data, not text", hint: "export it as JSON, GeoJSON or CSV")
    }
  }

  private mutating func json() throws(QueryError) -> JSONLayout {
    if options.encoding == nil, text.start == 0 {
      let survey = head.withUnsafeBufferPointer { EncodingSurvey(head: $0, isWhole: isWhole) }
      // A stray byte in what should be UTF-8 is a bad record, and no reason to read the rest another way.
      if survey.invalidRuns > 1, let encoding = try? survey.encoding() {
        try withFileNameInErrors { this throws(QueryError) in try this.convert(from: encoding) }
      }
    }
    return try readUntilDecided { [options] head, isWhole, lineEnd in
      JSONLayout(head: head, isWhole: isWhole, lineEnd: lineEnd, format: options.format)
    }
  }

  private mutating func table() throws(QueryError) -> TableLayout {
    var header = try tableHeader()
    var hasBadText = false
    let wasConverted = try withFileNameInErrors { this throws(QueryError) in
      this.text.source = try this.text.source.rereadable()
      let survey = try EncodingSurvey(of: this.text.source)
      let encoding = this.options.encoding == nil && this.text.start == 0 ? try survey.encoding() : .utf8
      hasBadText = encoding == .utf8 && survey.invalidRuns > 0
      try this.convert(from: encoding)
      return encoding != .utf8
    }
    if wasConverted { header = try tableHeader() }
    text.start += header.dataStart
    text.firstLine = header.dataLine
    var layout = try TableLayout(header, text: text, options: options)
    layout.needsEncodingCheck = hasBadText
    return layout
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
      try withFileNameInErrors { this throws(QueryError) in
        try this.readHead(min(max(this.head.count, 1 << 14) * 4, Limits.maxBytes + (1 << 17)))
      }
    }
  }

  private mutating func convert(from encoding: TextEncoding) throws(QueryError) {
    guard encoding != .utf8 else { return }
    text.source = try encoding.decode(text.source)
    try readHead(1 << 16)
  }

  private mutating func readHead(_ count: Int) throws(QueryError) {
    head = []
    (head, isWhole) = try text.source.head(count)
    if isWhole, text.source.size == nil { text.source = .memory(head) }
    // A tool that adds a mark may not notice that there is one.
    text.start = 0
    while head[text.start...].starts(with: TextEncoding.utf8Mark) {
      text.start += TextEncoding.utf8Mark.count
    }
    if text.start > 0 { head.removeFirst(text.start) }
  }

  /// Puts the file's name in front of an error that has no line.
  private mutating func withFileNameInErrors<Output>(_ body: (inout Self) throws(QueryError) -> Output)
    throws(QueryError)
    -> Output
  {
    do {
      return try body(&self)
    } catch {
      throw error.at(text.name)
    }
  }
}
