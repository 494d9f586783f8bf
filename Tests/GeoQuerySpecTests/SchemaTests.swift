import Foundation
import GeoQuery
import Testing

@testable import GeoQuerySpec

/// Specs/spec.schema.json agrees with the reader.
@Suite struct SchemaTests {
  private let schema: Document

  init() throws { schema = try Document(yamlFile: SpecFile.projectFolder + "/spec.schema.json") }

  @Test(arguments: try SpecFile.paths(under: [SpecFile.projectFolder]))
  func `the schema accepts each of the project's specs`(path: String) throws {
    let spec = try YAMLLoader.load(SpecReader.text(at: path), maxDepth: SpecReader.maxDepth).value
    #expect(problems(of: spec, by: schema, at: "") == [])
  }

  @Test(arguments: [
    "{cases: []}", "{spec: 3, cases: []}", "{spec: 2, cases: [], date: []}",
    "{spec: 2, cases: [], data: [5]}",
    "{spec: 2, cases: [], collections: {A: 5}}", "{spec: 2, cases: [{name: a}]}",
    "{spec: 2, cases: [{name: a, query: {mongo: {}}, expect: {count: -1}}]}",
    "{spec: 2, cases: [{name: a, query: {mongo: {}}, expect: {warnings: [capped]}}]}",
    "{spec: 2, cases: [{name: a, query: {mongo: {}}, request: {path: /a}}]}",
    "{spec: 2, cases: [{name: a, request: {path: /a}, expect: {status: 600}}]}",
    "{spec: 2, cases: [{name: a, request: {url: /a}}]}",
  ])
  func `the schema refuses what the reader refuses`(yaml: String) throws {
    #expect(throws: QueryError.self) { try SpecFile(yaml: yaml, path: "t.yaml") }
    #expect(try problems(of: Value(yaml: Array(yaml.utf8), name: "t.yaml"), by: schema, at: "") != [])
  }

  @Test func `the schema lists every code`() {
    func choices(_ name: String) -> Set<String> {
      Set(definition(name)["enum"]?.arrayValue?.compactMap(\.stringValue) ?? [])
    }
    #expect(choices("warning") == Set(QueryWarning.Code.all.map(\.rawValue)))
    #expect(choices("error") == Set(QueryError.Code.all.map(\.rawValue)))
  }

  private func definition(_ name: String) -> Document {
    schema["definitions"]?.documentValue?[name]?.documentValue ?? ["no such definition": true]
  }

  /// Validates by the keywords of JSON Schema that the file uses. Any other keyword is a problem.
  private func problems(of value: Value, by rules: Document, at path: String) -> [String] {
    func check(_ value: Value, by rules: Value, at path: String) -> [String] {
      rules.documentValue.map { problems(of: value, by: $0, at: path) } ?? (rules == true ? [] : [path])
    }
    let (fields, properties) = (value.documentValue ?? [:], rules["properties"]?.documentValue ?? [:])
    return rules.flatMap { keyword, operand -> [String] in
      let list = operand.arrayValue ?? [operand]
      let holds: Bool
      switch keyword {
      case "$schema", "title", "description", "definitions": holds = true
      case "$ref":
        let name = String((operand.stringValue ?? "").trimmingPrefix("#/definitions/"))
        return problems(of: value, by: definition(name), at: path)
      case "properties":
        return fields.flatMap { key, value in
          properties[key].map { check(value, by: $0, at: "\(path)/\(key)") } ?? []
        }
      case "additionalProperties":
        return fields.filter { properties[$0.key] == nil }.flatMap {
          check($1, by: operand, at: "\(path)/\($0)")
        }
      case "items":
        return (value.arrayValue ?? []).enumerated().flatMap { check($1, by: operand, at: "\(path)/\($0)") }
      case "anyOf": holds = list.contains { check(value, by: $0, at: path).isEmpty }
      case "type": holds = types(of: value).contains(where: list.contains)
      case "enum": holds = list.contains(value)
      case "required": holds = list.allSatisfy { fields[$0.stringValue ?? ""] != nil }
      case "minimum": holds = value.doubleValue == nil || value.order(to: operand) >= 0
      case "maximum": holds = value.doubleValue == nil || value.order(to: operand) <= 0
      default: holds = false
      }
      return holds ? [] : ["\(path): \(keyword)"]
    }
  }

  /// An Extended JSON wrapper is an object to an editor.
  private func types(of value: Value) -> [Value] {
    switch value {
    case .null: ["null"]
    case .bool: ["boolean"]
    case .string: ["string"]
    case .array: ["array"]
    case .int32, .int64: ["integer", "number"]
    case .double: ["number"]
    default: ["object"]
    }
  }
}
