//! Downloads go through the system's proxy. Both the proxy and the server are this test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::project::Project;

/// The first byte of a TLS handshake.
const HANDSHAKE: u8 = 0x16;

/// Gives a new listener's address, and what `meet` makes of each connection, before it is closed.
fn listen<T: Send + 'static>(meet: fn(&mut TcpStream) -> T) -> (String, Receiver<T>) {
    let (listener, (sender, receiver)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        listener.incoming().flatten().try_for_each(|mut stream| sender.send(meet(&mut stream))).is_ok()
    });
    (address, receiver)
}

fn first_byte(stream: &mut TcpStream) -> u8 {
    let mut byte = [0];
    stream.read_exact(&mut byte).unwrap();
    byte[0]
}

/// Grants a tunnel, and gives the request for it and the first byte through it.
fn tunnel(stream: &mut TcpStream) -> (String, u8) {
    let lines = BufReader::new(&*stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let request = lines.collect::<Vec<_>>().join("\n");
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    (request, first_byte(stream))
}

/// What `check` says. The download itself fails, as nothing here has a certificate.
fn download(server: &str, variables: &[(&str, &str)]) -> String {
    let project = Project::simulated(0, "model m = lda()");
    project.edit("a.study", "data.csv", &format!("https://{server}/data.csv"));
    let mut command = project.command("check");
    for name in ["PRESPEC_MIRROR", "ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("the download failed") && !project.path("study.lock").exists(), "{said}");
    said
}

#[test]
fn a_download_is_tunnelled_through_the_proxy_that_the_environment_names() {
    for variable in ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"] {
        let ((server, direct), (proxy, tunnels)) = (listen(first_byte), listen(tunnel));
        let said = download(&server, &[(variable, &format!("http://user:secret@{proxy}"))]);
        let (request, first) = tunnels.try_recv().unwrap();
        assert!(request.starts_with(&format!("CONNECT {server} ")) && first == HANDSHAKE, "{request}");
        // From `printf user:secret | base64`.
        assert!(request.contains("Basic dXNlcjpzZWNyZXQ=") && !said.contains("secret"), "{request}\n{said}");
        assert!(direct.try_recv().is_err());
    }
}

#[test]
fn no_proxy_names_the_hosts_that_are_reached_directly() {
    let ((server, direct), (proxy, tunnels)) = (listen(first_byte), listen(tunnel));
    download(&server, &[("HTTPS_PROXY", &format!("http://{proxy}")), ("NO_PROXY", "localhost,127.0.0.1")]);
    assert!(direct.try_recv() == Ok(HANDSHAKE) && tunnels.try_recv().is_err());
}
