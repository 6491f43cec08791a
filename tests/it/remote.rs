//! `war --serve`, as a tool sees it. Each test talks only to the server that it has started.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use nix::sys::signal::Signal::SIGINT;
use serde_json::{Value, json};

use crate::support::wars::war_of;
use crate::support::{Folder, Running, run, wait_until};

const LIFE: &str = "dwemthy::battle::components::Life";
const HERO: &str = "dwemthy::battle::components::Hero";
const IDENTITY: &str = "dwemthy::battle::components::Identity";
const POSITION: &str = "dwemthy::war::components::Position";
const ARRAY_PLACE: &str = "dwemthy::war::components::ArrayPlace";
const CENSUS: &str = "dwemthy::war::census::Census";

const SMALL_WAR: &str = "war skirmish --heroes 30 --arrays 20 --formation melee --seed 1";
const TOOL_HEADERS: &str = "Host: localhost\r\nContent-Type: application/json\r\n";

struct Served {
    process: Running,
    address: String,
}

impl Served {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut process = folder.start(&format!("{line} --serve 0"));
        let note = process.await_note("Answering");
        let address = note
            .split(' ')
            .find_map(|word| word.strip_prefix("http://"));
        let address = address.unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{note}");
        Self { process, address }
    }

    fn stopped_at(folder: &Folder, line: &str) -> Self {
        let mut served = Self::start(folder, line);
        served.process.await_output("Checksum");
        served
    }

    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let patience = Duration::from_secs(120);
        stream.set_read_timeout(Some(patience)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status and the body of the response.
    fn http(&self, verb: &str, headers: &str, body: &str) -> (u16, Value) {
        let length = body.len();
        self.exchange(&format!(
            "{verb} / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn exchange(&self, request: &str) -> (u16, Value) {
        let mut response = String::new();
        self.send(request).read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        assert!(!head.to_lowercase().contains("access-control"), "{head}");
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        (status, serde_json::from_str(body).unwrap_or_default())
    }

    fn post(&self, body: &Value) -> Value {
        let (status, response) = self.http("POST", TOOL_HEADERS, &body.to_string());
        assert_eq!(status, 200, "{response}");
        response
    }

    #[track_caller]
    fn result(&self, method: &str, params: Value) -> Value {
        let mut response = self.post(&request(method, params));
        assert_eq!(response["error"], Value::Null);
        assert_eq!(response["id"], 7);
        response["result"].take()
    }

    fn census(&self) -> Value {
        self.result("world.get_resources", json!({ "resource": CENSUS }))["value"].take()
    }

    /// Presses Ctrl-C, and gives all that was printed.
    fn interrupt(mut self) -> String {
        self.process.signal(SIGINT);
        assert_eq!(self.process.wait().signal(), Some(SIGINT as i32));
        assert!(!self.process.all_errors().contains("panic"));
        self.process.all_output()
    }
}

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params })
}

#[test]
fn a_stopped_war_shows_the_creatures_of_its_snapshot_until_ctrl_c() {
    let folder = Folder::new();
    let served = Served::stopped_at(&folder, &format!("{SMALL_WAR} --ticks 40 --snapshot s.csv"));

    let listed = served.result("world.list_components", Value::Null);
    for component in [LIFE, HERO, POSITION, ARRAY_PLACE] {
        assert!(listed.as_array().unwrap().contains(&json!(component)));
    }

    let query = json!({ "data": { "components": [IDENTITY, POSITION, LIFE] }, "strict": true });
    let rows = served.result("world.query", query);
    let describe = |row: &Value| {
        let components = &row["components"];
        let position = &components[POSITION];
        let id = &components[IDENTITY]["id"];
        [id, &position["x"], &position["y"], &components[LIFE]].map(Value::to_string)
    };
    let shown: BTreeSet<_> = rows.as_array().unwrap().iter().map(describe).collect();
    let snapshot = folder.read("s.csv");
    let standing = snapshot.lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        [0, 4, 5, 6].map(|column| cells[column].to_owned())
    });
    assert_eq!(shown, standing.collect());
    assert_eq!(served.census()["tick"], 40);

    let entity = json!({ "entity": rows[0]["entity"] });
    let components = served.result("world.list_components", entity.clone());
    let all = json!({ "entity": entity["entity"], "components": components, "strict": true });
    let whole = served.result("world.get_components", all);
    assert_eq!(whole[LIFE], rows[0]["components"][LIFE]);
    assert!(served.result("registry.schema", Value::Null)[POSITION].is_object());
    assert!(served.interrupt().contains("Undecided after 40 ticks"));
}

#[test]
fn a_war_that_is_asked_all_along_ends_as_one_that_is_not() {
    const WAR: &str = "war ford --seed 1 --ticks 300 --threads 1";
    let checksum = |report: &str| report.split("Checksum ").nth(1).unwrap()[..16].to_owned();

    let folder = Folder::new();
    let mut served = Served::start(&folder, WAR);
    let heroes = json!({ "data": {}, "filter": { "with": [HERO] } });
    let batch = json!([
        request("world.get_resources", json!({ "resource": CENSUS })),
        request("world.query", heroes),
        request("registry.schema", json!({ "with_crates": ["dwemthy"] })),
    ]);
    wait_until("the war stops", || {
        let responses = served.post(&batch);
        let census = &responses[0]["result"]["value"];
        let rows = responses[1]["result"].as_array().unwrap();
        assert_eq!(census["heroes"], rows.len());
        census["tick"] == 300
    });
    let line = served.process.await_output("Checksum");
    assert_eq!(checksum(&line), checksum(&run(WAR).ok()));
}

#[test]
fn only_methods_that_read_are_offered() {
    let folder = Folder::new();
    let served = Served::stopped_at(&folder, &format!("{SMALL_WAR} --ticks 0"));
    let everything = || served.result("world.query", json!({ "data": { "option": "all" } }));
    let before = everything();
    let rows = before.as_array().unwrap();
    let creature = rows.iter().find(|row| row["components"][LIFE].is_number());
    let params = json!({
        "entity": creature.unwrap()["entity"], "components": { LIFE: 0 },
        "component": LIFE, "resource": CENSUS, "path": "", "value": 0,
    });

    let refused = [
        "world.spawn_entity",
        "world.despawn_entity",
        "world.insert_components",
        "world.remove_components",
        "world.mutate_components",
        "world.reparent_entities",
        "world.insert_resources",
        "world.remove_resources",
        "world.mutate_resources",
        "world.trigger_event",
        "world.write_message",
        "world.observe+watch",
        "schedule.graph",
    ];
    let batch = refused.map(|method| request(method, params.clone()));
    assert_eq!(served.post(&batch[1])["error"]["code"], -32601);
    let responses = served.post(&json!(batch));
    for (index, method) in refused.iter().enumerate() {
        assert_eq!(responses[index]["error"]["code"], -32601, "{method}");
    }
    assert_eq!(everything(), before);

    let discovered = served.result("rpc.discover", Value::Null);
    let methods = discovered["methods"].as_array().unwrap();
    assert_eq!(methods.len(), 7);
    for method in methods {
        let response = served.post(&request(method["name"].as_str().unwrap(), Value::Null));
        assert_ne!(response["error"]["code"], -32601, "{method}");
    }
}

#[test]
fn tools_are_let_in_and_web_pages_are_not() {
    let folder = Folder::new();
    let served = Served::stopped_at(&folder, &format!("{SMALL_WAR} --ticks 0"));
    let body = request("rpc.discover", Value::Null).to_string();
    let own = format!("Host: {}\r\n", served.address);
    let with = |header: &str| format!("{own}{header}\r\n");

    for (headers, expected) in [
        (own.clone(), 200),
        (with("Content-Type: application/x-www-form-urlencoded"), 200),
        (with("Content-Type: Application/JSON; charset=utf-8"), 200),
        (with(&format!("Origin: http://{}", served.address)), 200),
        (with("Origin: https://page.example"), 403),
        (with("Origin: http://localhost:3000"), 403),
        (with(&format!("Origin: http://{}0", served.address)), 403),
        (with("Origin: null"), 403),
        (with("Referer: https://page.example/"), 403),
        (with("Sec-Fetch-Site: cross-site"), 403),
        (with("Content-Type: text/plain"), 415),
        (with("Content-Type: multipart/form-data; boundary=x"), 415),
        ("Host: page.example:80\r\n".into(), 403),
        ("Host: localhost.page.example\r\n".into(), 403),
    ] {
        let (status, response) = served.http("POST", &headers, &body);
        assert_eq!(status, expected, "{headers}");
        assert_eq!(response["result"].is_object(), status == 200, "{headers}");
    }
    assert_eq!(served.http("GET", &own, "").0, 405);
    let preflight = with("Origin: https://page.example");
    assert_eq!(served.http("OPTIONS", &preflight, "").0, 403);
}

#[test]
fn bad_requests_get_errors_and_the_war_goes_on() {
    let endless = war_of(
        "size = [200, 101]
        heroes = [{ name = 'A', hero = 'Prober', count = 1, at = [0, 0, 200, 1] }]
        arrays = [{ name = 'B', array = ['Post'], count = 20000, at = [0, 1, 200, 100] }]",
    );
    let folder = Folder::with("w.toml", endless);
    let served = Served::start(&folder, "war w.toml --ticks 1e12 --threads 1");
    let _silent = served.send("");
    let _unfinished = served.send("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");

    let names = |count: usize| json!({ "data": { "has": vec![LIFE; count] } });
    let unknown_entity = json!({ "entity": 12_345_678, "components": [LIFE] });
    for (body, code) in [
        (String::new(), -32700),
        ("[".repeat(100_000), -32700),
        ("[]".into(), -32600),
        ("3".into(), -32600),
        (json!(vec![0; 1_001]).to_string(), -32600),
        (request("world.query", json!(3)).to_string(), -32602),
        (request("world.query", names(201)).to_string(), -32602),
        (request("world.query", names(150)).to_string(), -32602),
        (
            request("world.get_components", unknown_entity).to_string(),
            -23401,
        ),
    ] {
        let (_, response) = served.http("POST", TOOL_HEADERS, &body);
        assert_eq!(response["error"]["code"], code, "{response}");
    }
    let large = " ".repeat(2 << 20);
    assert_eq!(served.http("POST", TOOL_HEADERS, &large).0, 413);
    let chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n200000\r\n";
    let in_chunks = format!("{chunked}{large}\r\n0\r\n\r\n");
    assert_eq!(served.exchange(&in_chunks).0, 413);
    assert_eq!(served.exchange("no HTTP at all\r\n\r\n").0, 400);

    let tick = served.census()["tick"].take();
    wait_until("the war ticks", || served.census()["tick"] != tick);
    assert!(served.interrupt().contains("Undecided"));
}

#[test]
fn a_port_that_cannot_be_had_is_refused() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    run(&format!("{SMALL_WAR} --serve {port}")).refused(&[&port, "choose another"]);
    run(&format!("{SMALL_WAR} --serve 65536")).refused(&["--serve"]);
    run(&format!("{SMALL_WAR} --serve 0 --runs 2")).refused(&["--runs"]);
}
