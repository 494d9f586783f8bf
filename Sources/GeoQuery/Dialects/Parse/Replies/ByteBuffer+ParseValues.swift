// Stored values as JSON in Parse's REST form. A field is followed by a comma, which `closeList` takes back.

extension ByteBuffer {
  @inline(__always)
  mutating func appendField(_ name: StaticString, _ value: (inout ByteBuffer) -> Void) {
    append(UInt8(ascii: "\""))
    append(literal: name)
    append(literal: "\":")
    value(&self)
    append(UInt8(ascii: ","))
  }

  @inline(__always)
  mutating func appendField(_ key: Bytes, _ value: (inout ByteBuffer) -> Void) {
    appendJSON(string: key)
    append(UInt8(ascii: ":"))
    value(&self)
    append(UInt8(ascii: ","))
  }

  /// Appends nothing if `value` returns `false`.
  mutating func appendField(_ key: Bytes, ifWritten value: (inout ByteBuffer) -> Bool) {
    let start = count
    var isWritten = false
    appendField(key) { isWritten = value(&$0) }
    if !isWritten { truncate(to: start) }
  }

  mutating func appendParseField(
    _ key: Bytes, _ value: PackedValue, including inclusion: (any ParseInclusion)? = nil
  ) {
    guard let inclusion else { return appendField(key) { $0.appendParseValue(value) } }
    appendField(key, ifWritten: { $0.appendParseValue(value, including: inclusion) })
  }

  /// A value with no schema type: only dates and bytes differ from JSON, at any depth.
  mutating func appendParseValue(_ value: PackedValue) {
    switch value.kind {
    case .date:
      append(literal: #"{"__type":"Date","iso":"#)
      appendJavaScript(value)
      append(UInt8(ascii: "}"))
    case .binary:
      append(literal: #"{"__type":"Bytes","base64":"#)
      appendJavaScript(value)
      append(UInt8(ascii: "}"))
    case .document, .array: appendContainer(value) { $0.appendParseValue($1) }
    default: appendJavaScript(value)
    }
  }

  /// The same, with pointers replaced. Returns `false` for a pointer whose object cannot be shown.
  private mutating func appendParseValue(_ value: PackedValue, including inclusion: any ParseInclusion)
    -> Bool
  {
    if value["__type"]?.equals(literal: "Pointer") == true {
      guard let className = value["className"], let id = value["objectId"], className.kind == .string,
        id.kind == .string
      else { return false }
      let pointer = ParsePointer(className: className.contents.string, objectId: id.contents.string)
      return inclusion.writeObject(at: pointer, to: &self)
    }
    switch value.kind {
    case .document:
      append(UInt8(ascii: "{"))
      for (key, field) in value.fields {
        appendParseField(key, field, including: inclusion.inclusion(under: key.string))
      }
      closeList(with: "}")
    case .array:
      append(UInt8(ascii: "["))
      for element in value.elements where appendParseValue(element, including: inclusion) {
        append(UInt8(ascii: ","))
      }
      closeList(with: "]")
    default: appendParseValue(value)
    }
    return true
  }

  /// An `objectId`, which is text whatever is stored.
  mutating func appendParseID(_ id: PackedValue) {
    if id.kind == .string || id.kind == .objectID { return appendJavaScript(id) }
    Value(copying: id).json.withBytes { appendJSON(string: $0) }
  }

  mutating func appendParsePointer(className: Bytes, id: Bytes) {
    append(literal: #"{"__type":"Pointer","className":"#)
    appendJSON(string: className)
    append(literal: #","objectId":"#)
    appendJSON(string: id)
    append(UInt8(ascii: "}"))
  }

  mutating func appendParseGeoPoint(_ point: PlanarPoint) {
    append(literal: #"{"__type":"GeoPoint","latitude":"#)
    appendJavaScript(number: point.y)
    append(literal: #","longitude":"#)
    appendJavaScript(number: point.x)
    append(UInt8(ascii: "}"))
  }

  /// A GeoJSON ring, whose pairs become latitude first.
  mutating func appendParsePolygon(ring: PackedValue) {
    append(literal: #"{"__type":"Polygon","coordinates":"#)
    appendContainer(ring) { text, pair in
      guard let point = PlanarPoint(pair: pair, allowingMore: true) else {
        return text.appendJavaScript(pair)
      }
      text.append(UInt8(ascii: "["))
      text.appendJavaScript(number: point.y)
      text.append(UInt8(ascii: ","))
      text.appendJavaScript(number: point.x)
      text.append(UInt8(ascii: "]"))
    }
    append(UInt8(ascii: "}"))
  }

  mutating func appendParseFile(named name: Bytes, urlPrefix: String?) {
    append(literal: #"{"__type":"File","name":"#)
    appendJSON(string: name)
    if let urlPrefix {
      append(literal: #","url":"#)
      // The marks that JavaScript's encodeURIComponent leaves as they are.
      let url = urlPrefix + QueryString.encoded(name, keeping: "-.!~*'()")
      url.withBytes { appendJSON(string: $0) }
    }
    append(UInt8(ascii: "}"))
  }

  /// The ACL that `_rperm` and `_wperm` stand for. Each is an array.
  mutating func appendParseACL(readers: PackedValue?, writers: PackedValue?) {
    let (readers, writers) = (Holders(readers), Holders(writers))
    append(UInt8(ascii: "{"))
    readers.visit { holder in
      appendField(holder) {
        $0.append(literal: writers.contains(holder) ? #"{"read":true,"write":true}"# : #"{"read":true}"#)
      }
    }
    writers.visit { holder in
      if !readers.contains(holder) { appendField(holder) { $0.append(literal: #"{"write":true}"#) } }
    }
    closeList(with: "}")
  }
}

/// The names in `_rperm` or `_wperm`. A long list is hashed, so that merging two is never quadratic.
private struct Holders {
  private let list: PackedValue?
  private let hashed: Set<[UInt8]>?

  init(_ list: PackedValue?) {
    self.list = list
    let long = list.flatMap { $0.size > 512 ? $0.elements.filter { $0.kind == .string } : nil }
    hashed = long.map { Set($0.map { Array($0.contents) }) }
  }

  func visit(_ body: (Bytes) -> Void) {
    guard let list else { return }
    for holder in list.elements where holder.kind == .string { body(holder.contents) }
  }

  func contains(_ holder: Bytes) -> Bool {
    if let hashed { return hashed.contains(Array(holder)) }
    return list?.elements.contains { $0.kind == .string && $0.contents.equals(holder) } == true
  }
}
