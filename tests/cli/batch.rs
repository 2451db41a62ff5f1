//! `toggles resolve --batch`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{program, run};

const LINE: &str =
    r#"{"id": 7, "adapter": {"backend": "vulkan", "driver_id": 3, "driver_version": "25.2.0"}}"#;

#[test]
fn a_bad_line_is_answered_in_its_place() {
    let too_long = " ".repeat(1 << 20) + LINE;
    let unknown = r#"{"adapter": {}, "enable": ["use_dxcc"]}"#;
    let ran = run(
        "resolve --batch -",
        &[LINE, "{oops", unknown, &too_long, LINE].join("\r\n"),
    );
    let answers = ran.json_lines();
    assert_eq!((ran.status, answers.len()), (2, 5));
    assert_eq!(answers[0], answers[4]);
    assert!(
        answers[0]["enabled"]
            .to_string()
            .contains("spirv_polyfill_float_abs")
    );
    for (line, hint) in [(2, "column"), (3, "`use_dxc`?"), (4, "limit")] {
        assert_eq!(answers[line - 1]["line"], line);
        assert!(answers[line - 1]["error"].to_string().contains(hint));
    }
}

#[test]
fn an_answer_comes_before_the_next_question_and_a_closed_pipe_is_no_error() {
    let mut command = program();
    command.args(["resolve", "--batch", "-"]);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    writeln!(questions, "{LINE}").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(answer.unwrap().unwrap().starts_with(r#"{"enabled":"#));
    while writeln!(questions, "{LINE}").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn an_id_may_have_a_point_and_a_version_must_be_text() {
    let answer = |line: &str| run("resolve --batch -", line).json_lines().remove(0);
    assert_eq!(answer(&LINE.replace(": 3,", ": 3.0,")), answer(LINE));
    let as_number = answer(&LINE.replace("\"25.2.0\"", "25.0"));
    assert!(as_number["error"].to_string().contains("text in quotes"));
}
