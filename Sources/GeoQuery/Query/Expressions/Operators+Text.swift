extension QueryExpression.Operator {
  static let text: [Self] = [
    Self("$concat", .atLeast(0)) { call in
      var (text, size) = ("", 0)
      for index in call.indices {
        guard let part = try call.given(index) else { return .null }
        text += try call.string(call.scope.adding(part, to: &size))
      }
      return .string(text)
    },
    // MongoDB changes the case of ASCII letters alone.
    Self("$toLower", 1...1) { Value(utf8: try $0.looseText(0).utf8.map { $0 &- 65 < 26 ? $0 + 32 : $0 }) },
    Self("$toUpper", 1...1) { Value(utf8: try $0.looseText(0).utf8.map { $0 &- 97 < 26 ? $0 - 32 : $0 }) },
    Self("$substr", 3...3) { try $0.bytes() }, Self("$substrBytes", 3...3) { try $0.bytes() },
    Self("$substrCP", 3...3) { call in
      let rest = try call.looseText(0).unicodeScalars.dropFirst(
        call.smallInteger(call.value(1), as: "its start", atLeast: 0))
      return .string(String(rest.prefix(try call.smallInteger(call.value(2), as: "its length", atLeast: 0))))
    },
    Self("$strLenCP", 1...1) { Value(try $0.string($0.value(0)).unicodeScalars.count) },
    Self("$split", 2...2) { call in try call.binary(call.parts) },
  ]
}

extension Call {
  /// An operand as text. Null is empty, and a double has six digits.
  fileprivate func looseText(_ index: Int) throws -> String {
    guard let value = try given(index) else { return "" }
    switch value {
    case .double(let number): return (number.isNaN ? .nan : number).printed("%g")
    case .string, .int32, .int64, .decimal, .date:
      guard let text = value.convertedToText else { throw failure("takes only dates of the years 0 to 9999") }
      return text
    case .timestamp: throw unsupported("a timestamp")
    default: throw needs("a string", not: value)
    }
  }

  /// A negative length takes the rest.
  fileprivate func bytes() throws -> Value {
    func whole(_ index: Int) throws -> Int {
      let operand = try value(index)
      guard let whole = operand?.withPacked({ $0.kind == .decimal ? nil : $0.truncatedInteger }) else {
        throw needs("a start and a length that are numbers", not: operand)
      }
      return Int(clamping: whole)
    }
    let (text, start, length) = try (Array(looseText(0).utf8), whole(1), whole(2))
    guard start >= 0 else { throw failure("needs a start of 0 or more") }
    let part = text.dropFirst(start).prefix(length < 0 ? .max : length)
    guard [part.startIndex, part.endIndex].allSatisfy({ $0 == text.count || text[$0] & 0xC0 != 0x80 }) else {
      throw failure("counts bytes, and would cut a character in two", hint: "use $substrCP")
    }
    return Value(utf8: part)
  }

  fileprivate func parts(of whole: Value, between separator: Value) throws -> Value {
    let (text, mark) = try (Array(string(whole).utf8), Array(string(separator).utf8))
    guard !mark.isEmpty else { throw failure("needs a separator that is not empty") }
    var (parts, start, place, size) = ([Value](), 0, 0, 0)
    while let next = text[place...].firstIndex(of: mark[0]) {
      try scope.spend(1 + mark.count / 16)
      place = next + 1
      guard text[next...].starts(with: mark) else { continue }
      parts.append(try scope.adding(Value(utf8: text[start..<next]), to: &size))
      (start, place) = (next + mark.count, next + mark.count)
    }
    return .array(parts + [Value(utf8: text[start...])])
  }
}

extension Value {
  fileprivate init(utf8: some Collection<UInt8>) { self = .string(String(decoding: utf8, as: UTF8.self)) }
}
