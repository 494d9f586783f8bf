import GeoQuery
import Testing

@testable import GeoQueryFiles

struct TableReadingTests {
  private static let places = [
    #"{"name":"Elm","size":1200,"lat":42.5,"lng":-71.25,"location":[-71.25,42.5]}"#,
    #"{"name":"Oak","size":7}"#,
  ]

  @Test(arguments: [
    "name,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,",
    "name;size;lat;lng\r\nElm;1.200;42,5;-71,25\rOak;7;;\n",
    "name\tsize\tlat\tlng\nElm\t1\u{A0}200\t42.5\t−71.25\nOak\t7\t\t\n",
    "name|size|lat|lng\nElm|1200|4.25e1|-7.125E+01\nOak|7||\n",
    "sep=:\nname:size:lat:lng\nElm:1200:42.5:-71.25\nOak:7::\n",
    "name , size , lat , lng \n \"Elm\" , \"1,200\", 42.5, -71.25\n   \n,,,\nOak, 7, ,\n,,,\n",
    "\"name\",\"size\",\"lat\",\"lng\"\n\"Elm\",\"1200\",\"42,5\",\"-71,25\"\n\"Oak\",\"7\",\"\",\"\"\n",
    "name,size,lat,lng,\nElm,1200,42.5,-71.25,\nOak,7,,,\n",
    "Trees of 2024\n\nExported,2024-01-05\nRows,2\nname,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "name,size,lat,lng\nElm,\" 1200 \",\t42.5,\u{A0}–71.25\u{A0}\nOak,7,,\n",
    "\u{FEFF}\u{FEFF}name,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "Trees by latitude, longitude\nname,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "# name, size, lat, lng of trees\nname,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "Rows,2,,\n1,2,,\n,\nname,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "Tree,,Place,\nname,size,lat,lng\nElm,1200,42.5,-71.25\nOak,7,,\n",
    "name,size,lat,lng\nElm,1200,42.5,-71.25\n\u{FEFF}name,size,lat,lng\r\nOak,7,n/a,NULL\n",
    "name,size,lat,lng\nElm,\"$1,200\",42.5,-71.25\nOak,$7,,\n",
  ])
  func `a table reads the same however it was typed`(text: String) throws {
    for size in [1, 9, 1000] { #expect(try DataFile(text).inBlocks(of: size).json() == Self.places) }
    #expect(try DataFile(text).warnings() == [])
  }

  @Test(arguments: [
    ("12|02135", #""12"|"02135""#), ("1|2.5", "1.0|2.5"), ("0|0.5", "0.0|0.5"),
    ("1|+15550100", #""1"|"+15550100""#),
    ("9007199254740993|1", "9007199254740993|1"),
    ("1|123456789012345678901", #""1"|"123456789012345678901""#),
    ("1,234.5|1,000", "1234.5|1000.0"), ("1.234,5|1.000", "1234.5|1000.0"), ("1.234|2.5|3", "1.234|2.5|3.0"),
    ("1.|12.|3.5", "1.0|12.0|3.5"), ("1E5|4711", #""1E5"|"4711""#), ("1E5|0.5", "100000.0|0.5"),
    ("1|n/a|unknown|Not available|2", "1|2"), ("true|NULL", "true"), ("n/a|a", #""n/a"|"a""#),
    ("$950.00|-$1,250.50|($80)", "950.0|-1250.5|-80.0"), ("12,50 €|3 €", "12.5|3.0"),
    ("$5|€5", #""$5"|"€5""#),
    ("TRUE|false", "true|false"), ("[1,2]|{\"a\":1}", #"[1,2]|{"a":1}"#),
    ("[draft]|[1]|x", #""[draft]"|"[1]"|"x""#),
    ("192.168.100.200|10.100.100.100", #""192.168.100.200"|"10.100.100.100""#),
    ("2024-01-05", #""2024-01-05""#),
    ("ObjectId(603cb4a00000000000000002)", #"{"$oid":"603cb4a00000000000000002"}"#),
    (#"="02135"|12"#, #""02135"|"12""#),
    ("a|b|1", #""a"|"b"|"1""#),
    ("Mon Mar 01 2021 10:30:00 GMT+0100 (CET)", #"{"$date":"2021-03-01T09:30:00.000Z"}"#),
  ])
  func `a column has one type`(cells: String, values: String) throws {
    let file = try DataFile("n\tv\n" + cells.split(separator: "|").map { "x\t\($0)\n" }.joined())
    #expect(try file.documents().compactMap { $0["v"]?.json }.joined(separator: "|") == values)
    #expect(try file.warnings() == [])
  }

  @Test(arguments: [Int64.min, .max])
  func `every 64-bit integer is a number`(number: Int64) throws {
    #expect(try DataFile("n,v\nx,\(number)\n").documents().map { $0["v"] } == [.int64(number)])
  }

  @Test func `a leading zero in the last row makes the whole column text, also from a pipe`() throws {
    let text = "n,zip\n" + String(repeating: "x,12345\n", count: 20_000) + "x,02135\n"
    #expect(try DataFile(text).documents()[0]["zip"] == "12345")
    #expect(try withPipe(of: text) { try $0.documents()[0]["zip"] } == "12345")
  }

  @Test(arguments: [
    ("n,v\na,1\nb,2\nc,soon\nd,3", "data:4: the column 'v' holds numbers, and 1 cell of other text: 'soon'"),
    ("n,v,v\na,1,2", "data:1: two columns are named 'v', so the later is read as 'v_3'"),
  ])
  func `what is doubtful gets a warning with its line`(text: String, message: String) throws {
    let warnings = try DataFile(text).warnings()
    #expect(warnings.count == 1)
    #expect(warnings.first?.message.hasPrefix(message) == true, "\(warnings)")
  }

  @Test func `stray words are kept, and the numbers beside them stay numbers`() throws {
    let text = "n,v\na,1\nb,2\nc,soon\n"
    #expect(try DataFile(text).documents().map { $0["v"] } == [1, 2, "soon"])
    #expect(try DataFile(text) { $0.textColumns = ["V"] }.documents().map { $0["v"] } == ["1", "2", "soon"])
  }

  @Test(arguments: [
    ("Latitude", "LONG"), ("y", "x"), ("stop_lat", "stop_lon"), ("decimalLatitude", "decimalLongitude"),
    ("Latitude (N)", "Longitude (E)"), ("POINT_Y", "POINT_X"), ("GPS Lat.", "GPS Lng."),
    ("YCOORD", "XCOORD"), ("INTPTLAT", "INTPTLONG"), ("LATDD", "LONDD"), ("緯度", "経度"),
  ])
  func `coordinates are found under their usual names`(latitude: String, longitude: String) throws {
    let file = try DataFile("\(longitude),plate,\(latitude)\n2.5,x,1.5\n")
    #expect(try file.documents()[0]["location"] == [2.5, 1.5])
  }

  @Test(
    arguments: [
      ("-71.25°", -71.25), ("71,25° W", -71.25), ("w71.25", -71.25), ("71.25E", 71.25), ("-71.", -71),
      ("71°15'W", -71.25), ("-0° 15′", -0.25), (#""71°14'60""W""#, nil), (#""71°07'30""W""#, -71.125),
      ("71 15 W", -71.25), ("71 15", nil), ("71.25 N", nil), ("-71.25 W", nil), ("71°30″", nil),
      ("71.5°15'", nil),
    ] as [(String, Double?)])
  func `degrees may have a hemisphere, minutes and seconds`(cell: String, longitude: Double?) throws {
    let document = try DataFile("lat;lng\n42°30'N;\(cell)\n").documents()[0]
    #expect(document["location"] == longitude.map { [.double($0), 42.5] })
  }

  @Test(arguments: [
    "depot_latitude_deg,depot_longitude_deg,latitude_deg,longitude_deg", "home_lat,home_lng,Lat (N),Lng (E)",
    "old_stop_lat,old_stop_lon,stop_lat,stop_lon",
  ])
  func `of two pairs of columns, the one with no prefix wins`(header: String) throws {
    #expect(try DataFile(header + "\n9,9,1.5,2.5\n").documents()[0]["location"] == [2.5, 1.5])
  }

  @Test func `in one column, a quoted empty cell is a row and an empty line is not`() throws {
    let file = try DataFile("a\nx\n\"\"\n\ny\n") { $0.format = .csv }
    #expect(try file.json() == [#"{"a":"x"}"#, "{}", #"{"a":"y"}"#])
  }

  @Test func `a row of words such as X and Y is not taken for the header`() throws {
    #expect(try DataFile("n,a,b\nElm,X,Y\n").json() == [#"{"n":"Elm","a":"X","b":"Y"}"#])
  }

  @Test func `numbered columns make an array, as Compass exports one`() throws {
    let file = try DataFile(
      "at.type,at.coordinates[0],at.coordinates[1],t[0].n,t[1].n\nPoint,2.5,1.5,a,\n,,,,b\n")
    #expect(
      try file.json() == [
        #"{"at":{"type":"Point","coordinates":[2.5,1.5]},"t":[{"n":"a"}]}"#, #"{"t":[null,{"n":"b"}]}"#,
      ])
    #expect(try file.locationField() == "at")
    #expect(try DataFile("n[2024],v[m]\na,b\n").json() == [#"{"n[2024]":"a","v[m]":"b"}"#])
  }

  @Test func `a geo query on a table without coordinates names the remedy`() throws {
    let query = try Query(filter: #"{"at": {"$near": [0, 0]}}"#)
    #expect(try failure { try DataFile("n,at\na,Room 4\n").find(query) }.remedies == [.coordinates])
  }

  @Test func `a GeoNames dump may have a title, or have been through a spreadsheet`() throws {
    let text = try sampleText("geonames.txt")
    let quoted = text.split(separator: "\n").map { line in
      "\"" + line.replacing("\"", with: "\"\"").replacing("\t", with: "\"\t\"") + "\"\n"
    }.joined()
    let forms = [
      "Places near Boston\n" + text, text.replacing("\n", with: "\t\n"), quoted,
      quoted.replacing("\t", with: ","),
    ]
    for form in forms { #expect(try DataFile(form).json() == DataFile(text).json()) }
  }

  @Test func `a Markdown fence around a table is named`() throws {
    #expect(try failure { try DataFile("```csv\nn,v\na,1\n```\n").json() }.hint?.contains("Markdown") == true)
  }

  @Test func `a row of the wrong width is shown`() throws {
    #expect(try failure { try DataFile("n,v\na,1\nSource: census").json() }.source == "Source: census")
  }

  @Test(arguments: ["", "n,v\n"])
  func `a line of endless delimiters is past a limit`(header: String) throws {
    let text = header + String(repeating: ",", count: RowSyntax.mostCells + 1) + "x\n"
    #expect(try failure { try DataFile(text).count(Query()) }.code == .limit)
  }

  @Test func `a column called location is kept, and the point is found all the same`() throws {
    let file = try DataFile("location,lat,lng\nRoom 4,1.5,2.5\n")
    let found = try file.find(Query(filter: #"{"location": {"$geoWithin": {"$center": [[2.5, 1.5], 1]}}}"#))
    #expect(found.map(\.json) == [#"{"location":"Room 4","lat":1.5,"lng":2.5,"geometry":[2.5,1.5]}"#])
  }

  @Test func `dotted names are paths, and cells may hold line ends and quotes`() throws {
    let file = try DataFile(",a.b,No. 1,a.c\n1,\"x\r\n\"\"y\"\"\",5\" pipe,2\n2,,,\n").inBlocks(of: 3)
    #expect(
      try file.json() == [
        #"{"column1":1,"a":{"b":"x\r\n\"y\"","c":2},"No. 1":"5\" pipe"}"#, #"{"column1":2}"#,
      ])
  }

  @Test(arguments: [
    (
      "n;v\na;1.234\n", "data:2: a number in the column 'v' could be thousands or a fraction",
      Remedy.decimalMark
    ),
    ("n,v\na,\"1,234\"\n", "data:2: a number", .decimalMark),
    ("n,v\na,950\nb,1.234\n", "data:3: a number", .decimalMark),
    ("v,lat,lng\n950,1.5,2.5\n1.200,1.5,2.5\n", "data:3: a number", .decimalMark),
    ("v;lat;lng\n1,250;1.5;2.5\n", "data:2: a number", .decimalMark),
    ("Elm,POINT (1 2)\nOak,POINT (3 4)\n", "data:1: this row looks like data", .headerLine),
    ("name,,kind\nElm,big,tree\n", "data:1: the header could be this row or line 2", .headerLine),
    ("\"name,kind\nElm,tree\n", "data:1: a quoted cell is not closed", .headerLine),
    ("n,v,lat,lng\na,1,1,2\nTotal,1,,\nb,2,1,2\n", "data:3: the row seems to hold totals", .skipInvalid),
    ("n,city,v\nMA,a,1\nMA Total,,1\nNY,b,2\n", "data:3: the row seems to hold totals", .skipInvalid),
    ("n,lat,lng\na,50,1\nb,50,1\nTotal,100,2\n", "data:4: the row seems to hold totals", .skipInvalid),
    ("n,v\na,1\nb,2\n,3\n", "data:4: the row seems to hold totals", .skipInvalid),
    ("n;v\na;1\nTotal général;1\n;\n", "data:3: the row seems to hold totals", .skipInvalid),
    ("1,Elm,42.5,-71.25\n2,Oak,42.6,-71.3\n", "data:1: this row looks like data", .headerLine),
    ("from_lat,from_lng,to_lat,to_lng\n1,2,3,4\n", "data: several pairs of columns", .coordinates),
    ("lat,lng\n42.5,(71.25)\n", "data:2: the column 'lng' holds no degrees", .coordinates),
    (
      "n,v\n\"a\nb\",1\nc,2,3\n", "data:4: the row has 3 cells, but the table has 2 columns", .skipInvalid
    ),
    ("n,v\na,1\nb\nc,2\n", "data:3: the row has 1 cell", .skipInvalid),
    ("n,v\na,1\n\"b,2\nc,3\n", "data:3: a quoted cell is not closed", .skipInvalid),
  ])
  func `a refusal names the cause and the remedy`(text: String, message: String, remedy: Remedy) throws {
    let error = try failure { try DataFile(text).find(Query(filter: #"{"_geoloc": {"$near": [0, 0]}}"#)) }
    #expect(error.code == .invalidData)
    #expect(error.message.hasPrefix(message), "\(error)")
    #expect(error.remedies.contains(remedy))
  }

  @Test func `no record is lost to the header, and none is taken for totals`() throws {
    #expect(try DataFile("n,,WKT\na,cafe,POINT (10 50)\n").names() == ["a"])
    #expect(try DataFile("n,pumps,lat,lng\nTotal,4,50,10\n").names() == ["Total"])
    #expect(try DataFile("n,pumps\nTotal,4\n") { $0.textColumns = ["n"] }.count(Query()) == 1)
    #expect(
      try failure { try DataFile(#"{"n": "a", "v": 1}"#) { $0.format = .csv } }.message.contains("JSON"))
    #expect(try DataFile("n,v\nTotal Recall,4.667\nDim Sum,5\nN,V\n").json().count == 2)
    #expect(try DataFile("n,v\na,$-\nb,$2\n").documents().map { $0["v"] } == [0, 2])
    let joined = "n,lat,lng\na,1,2\nb,1,2\nn,lng,lat\nc,2,1\n"
    #expect(try failure { try DataFile(joined) }.message.hasPrefix("data:4: this row is another header"))
  }

  @Test func `options settle what is ambiguous`() throws {
    #expect(try DataFile("n;v\na;1.234\n") { $0.decimalMark = "," }.json() == [#"{"n":"a","v":1234}"#])
    #expect(try DataFile("n v\na 1\n") { $0.delimiter = " " }.json() == [#"{"n":"a","v":1}"#])
    #expect(try DataFile("a,b\nc,d\ne,f\n") { $0.headerLine = 2 }.json() == [#"{"c":"e","d":"f"}"#])
    #expect(try DataFile("n\na\n") { $0.format = .csv }.json() == [#"{"n":"a"}"#])
    let headless = try DataFile("1.5,2.5\n") {
      ($0.headerLine, $0.latitudeColumn, $0.longitudeColumn) = (0, "2", "1")
    }
    #expect(try headless.json() == [#"{"column1":1.5,"column2":2.5,"location":[1.5,2.5]}"#])
    #expect(
      try failure { try DataFile("zip,v\n1,2\n") { $0.textColumns = ["zap"] } }.hint == "did you mean 'zip'?")
    let skipping = try DataFile("n,v\n\"a\"b,1\nc,2\nd\n") { $0.skipsInvalidRecords = true }
    #expect(try skipping.json() == [#"{"n":"c","v":2}"#])
  }

  @Test(arguments: [("n,v\na,1\nCaf", ",2\n", 3), ("Caf", ",v\na,1\n", 1), ("{\"n\":\"Caf", "\"}\n", 1)])
  func `text that is not UTF-8 is refused with its line`(before: String, after: String, line: Int) throws {
    let error = try failure { try DataFile(bytes: Array(before.utf8) + [0xE9] + after.utf8).json() }
    #expect(
      error.message == "data:\(line): the text is not valid UTF-8" && error.remedies == [.encoding(nil)])
  }
}
