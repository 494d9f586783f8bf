import Foundation
import GeoQuery
import Testing

@Suite struct ShellTests {
  @Test(arguments: [
    (
      #"{a: 1, 'b c': "d", $gt: 2.0, größe: null, 0: true,}"#,
      #"{"a":1,"b c":"d","$gt":2.0,"größe":null,"0":true}"#
    ),
    ("[1, /* two */ 2, // three\r\n\u{A0}3,]", "[1,2,3]"),
    (#"'it\'s \x41\u00e9\u{1F600}\ud83d\ude00\\ // no comment'"#, #""it's Aé😀😀\\ // no comment""#),
    (#"/^a[/]\/b/gi"#, #"{"$regularExpression":{"pattern":"^a[/]\\/b","options":"i"}}"#),
    ("new RegExp('^a', 'mi')", #"{"$regularExpression":{"pattern":"^a","options":"im"}}"#),
    (
      "[.5, 5., +1, -0.0, 0xFF, 1_000, 1e3, -9223372036854775808]",
      "[0.5,5.0,1,-0.0,255,1000,1e3,-9223372036854775808]"
    ),
    ("[1 + 2 * 3, (1 + 2) * 3, 8 / 2 / 2, 1 / 4, 5 - -1, -(2), 2.0 * 2]", "[7,9,2,0.25,6,-2,4.0]"),
    ("[90 * Math.PI / 180, -Infinity]", #"[1.5707963267948966,{"$numberDouble":"-Infinity"}]"#),
    ("ObjectId('650000000000000000000001')", #"{"$oid":"650000000000000000000001"}"#),
    ("{$oid: '650000000000000000000001'}", #"{"$oid":"650000000000000000000001"}"#),
    ("ISODate('2023-05-01T02:00:00.000+0200')", #"{"$date":"2023-05-01T00:00:00Z"}"#),
    ("new Date('2023-05-01')", #"{"$date":"2023-05-01T00:00:00Z"}"#),
    ("new Date(2022, 16, 2, 3)", #"{"$date":"2023-05-02T03:00:00Z"}"#),
    ("new Date(ISODate('1970-01-03').getTime() - 24 * 60 * 60 * 1000)", #"{"$date":"1970-01-02T00:00:00Z"}"#),
    (
      "[NumberInt('5'), NumberLong(5), Long('9007199254740993'), Double(5), NumberDecimal('0.10')]",
      #"[5,{"$numberLong":"5"},9007199254740993,5.0,{"$numberDecimal":"0.10"}]"#
    ),
    ("UUID('3b241101-e2bb-4255-8caf-4136c566a962')", #"{"$uuid":"3b241101-e2bb-4255-8caf-4136c566a962"}"#),
    ("BinData(0, 'AQI=')", #"{"$binary":{"base64":"AQI=","subType":"00"}}"#),
    (
      "[Timestamp(1, 2), Timestamp({t: 1, i: 2})]",
      #"[{"$timestamp":{"t":1,"i":2}},{"$timestamp":{"t":1,"i":2}}]"#
    ),
    (
      "[MinKey, MaxKey(), undefined, DBRef('c', 1)]",
      #"[{"$minKey":1},{"$maxKey":1},null,{"$ref":"c","$id":1}]"#
    ),
  ])
  func `a literal reads as its Extended JSON does`(text: String, json: String) throws {
    #expect(try Value(shell: text) == Value(json: json))
    #expect(try Value(shell: json) == Value(json: json))
  }

  @Test func `a date with no argument is the present`() throws {
    let before = Date().addingTimeInterval(-1)
    let date = try #require(Value(shell: "new Date()").dateValue)
    #expect(before <= date && date <= Date().addingTimeInterval(1))
  }

  @Test(arguments: [
    ("{a: radius}", "radius", QueryError.Code.syntax), ("{a: print(1)}", "print", .syntax),
    ("{a.b: 1}", ".", .syntax), ("{a: 1 b: 2}", "b", .syntax), ("{a: 'x}", "'x}", .syntax),
    (#"{a: '\d'}"#, #"\d"#, .syntax), ("{a: /x/q}", "q", .syntax), ("{a: 5km}", "5km", .syntax),
    ("{a: 010}", "010", .syntax), ("{a: 'x' / 2}", "/", .syntax), ("{a: `${x}`}", "${", .syntax),
    ("{a: ObjectId('12')}", "ObjectId('12')", .syntax),
    ("{a: Date('2024-01-01')}", "Date('2024-01-01')", .syntax),
    ("{a: NumberInt(3e9)}", "NumberInt(3e9)", .syntax), ("{a: 1} /* x", "/", .syntax),
    ("{$where: function() {}}", "function", .unsupported), ("db.c.drop()", "drop", .unsupported),
    ("db.c.find().forEach(printjson)", "forEach", .unsupported),
    ("db.dropDatabase()", "dropDatabase", .unsupported),
    ("db.c.find().collation({locale: 'fr'})", "collation", .unsupported),
    ("db.c.aggregate([]).limit(1)", "limit", .unsupported), ("db.c.find().limit()", "limit", .invalidQuery),
    ("db.c.find(); db.c.drop()", "d", .syntax),
  ])
  func `an error points at the offending text`(text: String, offending: String, code: QueryError.Code) throws
  {
    let error = try #require(throws: QueryError.self) { try ShellStatement(text) }
    #expect(error.code == code)
    #expect(String(decoding: Array(text.utf8)[try #require(error.span)], as: UTF8.self) == offending)
  }

  @Test(arguments: [
    ("{a: 1}", "{filter: {a: 1}}", false),
    ("[{$limit: 1}]", "{pipeline: [{$limit: 1}]}", false),
    ("{$geoNear: {}}", "{pipeline: [{$geoNear: {}}]}", false),
    (
      "db.c.find({a: 1}, {b: 1})\n  .limit(-5).sort({b: -1}).skip(2).hint('a_1').pretty();",
      "{filter: {a: 1}, projection: {b: 1}, limit: 5.0, sort: {b: -1}, skip: 2}", false
    ),
    (
      "db.getCollection('c').findOne({}, null, {sort: {b: 1}})", "{filter: {}, sort: {b: 1}, limit: 1}", false
    ),
    ("db['c'].find().limit(1).count()", "{limit: 1}", true),
    ("db.c.countDocuments({a: 1})", "{filter: {a: 1}}", true),
    (
      "db.c.countDocuments({}, {limit: 2, skip: 1})", "{pipeline: [{$match: {}}, {$skip: 1}, {$limit: 2}]}",
      true
    ),
    ("db.c.distinct('a', {b: 1})", "{distinct: 'a', filter: {b: 1}}", false),
    ("db.c.aggregate({$skip: 1}, {$limit: 1}).toArray()", "{pipeline: [{$skip: 1}, {$limit: 1}]}", false),
  ])
  func `a statement becomes a query document`(text: String, parts: String, isCount: Bool) throws {
    let statement = try ShellStatement(text)
    #expect(try statement.document == ["mongo": Value(shell: parts)])
    #expect(statement.isCount == isCount)
    #expect(statement.collection == (text.hasPrefix("db") ? "c" : nil))
  }

  @Test(arguments: [
    ("[", "]"), ("{a:", "}"), ("(", ")"), ("-", ""), ("Double(", ")"), ("DBRef('c',[[[[[[", "]]]]]])"),
  ])
  func `depth is bounded, even on a small stack`(opening: String, closing: String) async throws {
    let error = await #expect(throws: QueryError.self) {
      try await onSmallStack { try Value(shell: nested(opening, "1", closing, 100_000)).json.count }
    }
    #expect(error?.code == .limit)
  }

  @Test func `every beginning of a statement is read or refused`() {
    let text = #"db.c.find({a: /[/]\//i, 'b\u00e9': new Date(1 + 2), /* c */ é: `x`}).sort({a: -1})"#
    let refused = text.indices.filter { (try? ShellStatement(String(text[..<$0]))) == nil }
    #expect(refused.count == text.count - 1)
  }
}
