import GeoQuery
import Testing

@Suite struct RenamingTests {
  private func rename(_ query: String, _ pairs: String) throws -> String {
    let names = pairs.split(separator: " ").map { $0.split(separator: "=", omittingEmptySubsequences: false) }
    return try Query(mongoText: query).renaming(
      names.map { FieldAlias(old: String($0[0]), new: String($0[1])) }
    ).mongoText
  }

  @Test(arguments: [
    (#"{"filter":{"a":"a","ab":1,"a.b":2}}"#, "a=x", #"{"filter":{"x":"a","ab":1,"x.b":2}}"#),
    (#"{"filter":{"a":1,"b":2}}"#, "a=b b=a", #"{"filter":{"b":1,"a":2}}"#),
    (#"{"filter":{"a":1,"b":2}}"#, "a=b", #"{"filter":{"$and":[{"b":1},{"b":2}]}}"#),
    (#"{"filter":{"a.b.c":1,"a.c":2}}"#, "a=x a.b=y", #"{"filter":{"y.c":1,"x.c":2}}"#),
    (#"{"filter":{"$nor":[{"a":1},{"c":1}]}}"#, "a=x.y", #"{"filter":{"$nor":[{"x.y":1},{"c":1}]}}"#),
    (#"{"filter":{"a":{"$elemMatch":{"a":1}}}}"#, "a=x", #"{"filter":{"x":{"$elemMatch":{"a":1}}}}"#),
    (#"{"filter":{"a":{"$elemMatch":{"b":1}}}}"#, "a=x a.b=x.y", #"{"filter":{"x":{"$elemMatch":{"y":1}}}}"#),
    (#"{"filter":{"a":{"$near":[1.5,2.5]}}}"#, "a=x", #"{"filter":{"x":{"$near":[1.5,2.5]}}}"#),
    (#"{"sort":{"a":-1},"projection":{"a.b":1}}"#, "a=x", #"{"sort":{"x":-1},"projection":{"x.b":1}}"#),
  ])
  func `a name changes wherever it is a field`(query: String, names: String, expected: String) throws {
    #expect(try rename(query, names) == expected)
  }

  @Test(arguments: [
    ("{}", "a=$where", QueryError.Code.invalidQuery),
    ("{}", "a=", .invalidQuery),
    ("{}", "a=b a=c", .invalidQuery),
    (#"{"sort":{"a":1,"b":1}}"#, "a=b", .invalidQuery),
    (#"{"projection":{"a":1,"b":1}}"#, "a=b.c", .invalidQuery),
    (#"{"filter":{"a":{"$elemMatch":{"b":1}}}}"#, "a.b=c", .unsupported),
  ])
  func `a renaming that cannot be kept is refused`(query: String, names: String, code: QueryError.Code) {
    #expect(#expect(throws: QueryError.self) { try rename(query, names) }?.code == code)
  }

  @Test func `a policy sees the new name`() throws {
    let renamed = try Query(Field("name") == 1).renaming(["name": "salary"])
    #expect(throws: QueryError.self) { try renamed.restricted(by: Policy(fields: ["name"])) }
  }

  @Test func `a policy that has been applied is not renamed`() throws {
    let policy = try Policy(fields: ["name"], require: ["tenant": ["$ne": "a"]])
    let places = LocalCollection([["name": "x", "tenant": "a"], ["name": "y", "tenant": "b", "salary": 1]])
    let query = try Query().restricted(by: policy)
    #expect(try places.find(query.renaming(["name": "salary", "tenant": "other"])) == [["name": "y"]])
    let named = try Query(Field("name") == 1).restricted(by: policy)
    #expect(#expect(throws: QueryError.self) { try named.renaming(["name": "salary"]) }?.code == .forbidden)
  }

}
