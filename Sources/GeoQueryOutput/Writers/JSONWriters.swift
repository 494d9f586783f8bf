import GeoQuery

/// One relaxed Extended JSON document a line.
struct JSONLinesWriter: ResultWriter {
  let output: Output

  func write(_ document: Document, location: LocatedResult?) throws {
    output.buffer.appendJSON(document)
    output.buffer.append(UInt8(ascii: "\n"))
    try output.flushIfFull()
  }

  func finish() {}
}

/// A JSON array with one item a line. It is left unclosed after a failure, so that no reader takes it for whole.
struct JSONList {
  let output: Output
  let opening: StaticString
  let closing: StaticString
  var isEmpty = true

  mutating func startItem() {
    if isEmpty { output.buffer.append(literal: opening) }
    output.buffer.append(literal: isEmpty ? "\n" : ",\n")
    isEmpty = false
  }

  func finish() {
    output.buffer.append(literal: isEmpty ? opening : "\n")
    output.buffer.append(literal: closing)
  }
}

struct JSONArrayWriter: ResultWriter {
  private var list: JSONList

  init(output: Output) { list = JSONList(output: output, opening: "[", closing: "]\n") }

  mutating func write(_ document: Document, location: LocatedResult?) throws {
    list.startItem()
    list.output.buffer.appendJSON(document)
    try list.output.flushIfFull()
  }

  func finish() { list.finish() }
}

/// `{"results": […]}`, with each stored document as Parse's REST API gives it.
struct ParseResultsWriter: ResultWriter {
  private var list: JSONList
  private var objects: ParseObjectWriter

  init(output: Output, schema: ParseSchema, fileURLPrefix: String?) {
    list = JSONList(output: output, opening: #"{"results":["#, closing: "]}\n")
    objects = ParseObjectWriter(schema: schema)
    objects.fileURLPrefix = fileURLPrefix
  }

  mutating func write(_ document: Document, location: LocatedResult?) throws {
    let object = try objects.object(document)
    list.startItem()
    list.output.buffer.appendJSON(object)
    try list.output.flushIfFull()
  }

  func finish() { list.finish() }
}
