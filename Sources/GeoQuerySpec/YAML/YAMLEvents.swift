internal import CYAML
import GeoQuery

/// libyaml's parser, behind safe types.
struct YAMLEvents: ~Copyable {
  struct Event {
    enum Kind {
      case documentStart, streamEnd, listStart, mappingStart, collectionEnd
      /// The text is valid until the next event.
      case scalar(Bytes, isPlain: Bool)
      case alias(String)
    }

    var kind: Kind
    var start: YAMLNode.Mark
    var end: YAMLNode.Mark
    var anchor: String?
    var tag: String?
    var isBlock = false
  }

  private let parser = UnsafeMutablePointer<yaml_parser_t>.allocate(capacity: 1)
  private let raw = UnsafeMutablePointer<yaml_event_t>.allocate(capacity: 1)
  private let text: UnsafeMutableBufferPointer<UInt8>

  init(_ bytes: [UInt8]) {
    text = .allocate(capacity: bytes.count + 1)
    _ = text.initialize(fromContentsOf: bytes)
    raw.initialize(to: yaml_event_t())
    yaml_parser_initialize(parser)
    yaml_parser_set_input_string(parser, text.baseAddress, bytes.count)
  }

  deinit {
    yaml_event_delete(raw)
    raw.deallocate()
    yaml_parser_delete(parser)
    parser.deallocate()
    text.deallocate()
  }

  /// The next event that carries meaning. Do not call it again after the end of the stream or an error.
  func next() throws(YAMLError) -> Event {
    while true {
      yaml_event_delete(raw)
      guard yaml_parser_parse(parser, raw) != 0 else { throw failure }
      if let event = Self.event(from: raw.pointee) { return event }
    }
  }

  private static func event(from raw: yaml_event_t) -> Event? {
    func text(_ pointer: UnsafeMutablePointer<UInt8>?) -> String? { pointer.map { String(cString: $0) } }
    var event = Event(kind: .collectionEnd, start: mark(raw.start_mark), end: mark(raw.end_mark))
    switch raw.type {
    case YAML_DOCUMENT_START_EVENT: event.kind = .documentStart
    case YAML_STREAM_END_EVENT: event.kind = .streamEnd
    case YAML_SEQUENCE_END_EVENT, YAML_MAPPING_END_EVENT: break
    case YAML_ALIAS_EVENT: event.kind = .alias(text(raw.data.alias.anchor) ?? "")
    case YAML_SCALAR_EVENT:
      let scalar = raw.data.scalar
      let contents = Bytes(start: scalar.value, count: scalar.length)
      event.kind = .scalar(contents, isPlain: scalar.style == YAML_PLAIN_SCALAR_STYLE)
      event.isBlock = scalar.style == YAML_LITERAL_SCALAR_STYLE || scalar.style == YAML_FOLDED_SCALAR_STYLE
      (event.anchor, event.tag) = (text(scalar.anchor), text(scalar.tag))
    case YAML_SEQUENCE_START_EVENT:
      let list = raw.data.sequence_start
      (event.kind, event.isBlock) = (.listStart, list.style == YAML_BLOCK_SEQUENCE_STYLE)
      (event.anchor, event.tag) = (text(list.anchor), text(list.tag))
    case YAML_MAPPING_START_EVENT:
      let mapping = raw.data.mapping_start
      (event.kind, event.isBlock) = (.mappingStart, mapping.style == YAML_BLOCK_MAPPING_STYLE)
      (event.anchor, event.tag) = (text(mapping.anchor), text(mapping.tag))
    default: return nil
    }
    return event
  }

  private static func mark(_ raw: yaml_mark_t) -> YAMLNode.Mark {
    YAMLNode.Mark(line: raw.line, column: raw.column)
  }

  private var failure: YAMLError {
    let state = parser.pointee
    var message = state.problem.map { String(cString: $0) } ?? "the YAML cannot be read"
    guard state.error != YAML_READER_ERROR else {
      let line = text.prefix(min(state.problem_offset, text.count - 1)).count { $0 == UInt8(ascii: "\n") }
      return YAMLError(message, hint: "save the text as UTF-8, with no control characters", line: line + 1)
    }
    if let pasted = YAMLError.pastedText(at: Self.mark(state.problem_mark), in: Array(text.dropLast())) {
      return pasted
    }
    if let context = state.context {
      message += ", \(String(cString: context)) that starts on line \(state.context_mark.line + 1)"
    }
    return YAMLError(message, line: state.problem_mark.line + 1)
  }
}
