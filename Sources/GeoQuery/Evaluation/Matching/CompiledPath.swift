/// A ``FieldPath`` split up for walking packed documents by MongoDB's rules for arrays.
package struct CompiledPath: Sendable {
  /// One key of the path.
  struct Step: Sendable {
    /// Where the key starts in the path's text.
    fileprivate let offset: Int
    /// The first eight bytes of the key, and which of them there are.
    fileprivate let head: UInt64
    fileprivate let headMask: UInt64
    let length: Int
    /// The key as an array index, if it is one: `0`, but not `00` or `-1`.
    let position: Int?

    init(_ key: Bytes, at offset: Int) {
      (self.offset, length) = (offset, key.count)
      head = key.prefix(8).reversed().reduce(0) { $0 << 8 | UInt64($1) }
      headMask = length >= 8 ? .max : 1 << UInt64(8 * length) - 1
      let isPosition =
        (1...18).contains(length) && key.allSatisfy(\.isDigit)
        && (length == 1 || key.first != UInt8(ascii: "0"))
      position = isPosition ? Int(key.string) : nil
    }

    func element(of array: PackedValue) -> PackedValue? {
      guard let position, array.kind == .array else { return nil }
      return array.elements.dropFirst(position).first { _ in true }
    }
  }

  let field: FieldPath
  let steps: [Step]

  package init(_ path: FieldPath) {
    field = path
    steps = path.text.withBytes { text in
      text.contains(UInt8(ascii: "."))
        ? text.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).map {
          Step(Bytes(rebasing: $0), at: $0.startIndex)
        }
        : [Step(text, at: 0)]
    }
  }

  /// The value under one key of the path. An array counts as a document whose keys are its positions.
  @inline(__always)
  func value(ofStep index: Int, in container: PackedValue) -> PackedValue? {
    let step = steps[index]
    guard _fastPath(container.kind == .document) else { return step.element(of: container) }
    for (name, value) in container.fields where name.count == step.length {
      // Packed bytes are followed by padding, so a whole word can be read at any key.
      guard let text = name.baseAddress, text.load(UInt64.self).littleEndian & step.headMask == step.head
      else {
        continue
      }
      if step.length <= 8 || has(name, at: step.offset) { return value }
    }
    return nil
  }

  @inline(never)
  private func has(_ key: Bytes, at offset: Int) -> Bool {
    field.text.withBytes { key.equals($0.part(offset..<offset + key.count)) }
  }

  /// Whether `test` passes for some value at the path. It gets `nil` for a missing field, and a flag for whether an
  /// array may be expanded, which is false if the path ends in an array index.
  @inline(__always)
  func hasEnd<Failure>(
    in document: PackedValue, where test: (PackedValue?, _ mayOpen: Bool) throws(Failure) -> Bool
  ) throws(Failure) -> Bool {
    if steps.count == 1 { return try test(self.value(ofStep: 0, in: document), true) }
    return try hasEnd(in: document, from: 0, where: test)
  }

  private func hasEnd<Failure>(
    in document: PackedValue, from first: Int, where test: (PackedValue?, Bool) throws(Failure) -> Bool
  ) throws(Failure) -> Bool {
    var container = document
    for index in first..<steps.count - 1 {
      guard let value = self.value(ofStep: index, in: container), value.isContainer else {
        return try test(nil, true)
      }
      if value.kind == .array {
        // At an array, the server takes a final dot for the end of the path.
        let isEnd = index + 2 == steps.count && steps[index + 1].length == 0
        return try isEnd ? test(value, true) : hasEnd(inArray: value, from: index + 1, where: test)
      }
      container = value
    }
    return try test(self.value(ofStep: steps.count - 1, in: container), true)
  }

  /// The step is tried as a key of each document, and as a position.
  private func hasEnd<Failure>(
    inArray array: PackedValue, from index: Int, where test: (PackedValue?, Bool) throws(Failure) -> Bool
  ) throws(Failure) -> Bool {
    for element in array.elements where element.kind == .document {
      if try hasEnd(in: element, from: index, where: test) { return true }
    }
    guard let element = steps[index].element(of: array) else { return false }
    if index + 1 == steps.count { return try test(element, false) }
    if element.kind == .array { return try hasEnd(inArray: element, from: index + 1, where: test) }
    guard element.kind == .document else { return false }
    return try hasEnd(in: element, from: index + 1, where: test)
  }

  /// The values that the path ends at.
  package func values(in document: PackedValue) -> [PackedValue] {
    var values: [PackedValue] = []
    _ = hasEnd(in: document) { value, _ in
      if let value { values.append(value) }
      return false
    }
    return values
  }

  /// Calls `visit` with what an index keeps of the path: each value there, or each element if it is an array.
  @inline(__always)
  func forEachKey(in document: PackedValue, _ visit: (PackedValue) -> Void) {
    _ = hasEnd(in: document) { value, mayOpen in
      guard let value else { return false }
      if value.kind != .array {
        visit(value)
      } else if mayOpen {
        for element in value.elements where element.kind != .array { visit(element) }
      }
      return false
    }
  }

  /// Whether `test` holds for a value that could be a location: the value at the path, or an element of it.
  @inline(__always)
  func hasPossibleLocation<Failure>(
    in document: PackedValue, where test: (PackedValue) throws(Failure) -> Bool
  ) throws(Failure) -> Bool {
    try hasEnd(in: document) { value, mayOpen throws(Failure) in
      guard let value, value.isContainer else { return false }
      if try test(value) { return true }
      guard mayOpen, value.kind == .array else { return false }
      for element in value.elements where element.isContainer {
        if try test(element) { return true }
      }
      return false
    }
  }

  @inline(__always)
  package func forEachLocation(in document: PackedValue, _ visit: (StoredLocation) -> Void) {
    _ = hasPossibleLocation(in: document) { value in
      if let location = StoredLocation(value) { visit(location) }
      return false
    }
  }
}
