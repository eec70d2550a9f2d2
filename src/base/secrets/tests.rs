use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Made up, and kept apart from any issuer's start so that no scanner trips on it.
const RANDOM: &str = "k7Qp2xW9vB4nR8sLm3Zc6Hd1Jf5Gt0YuEa7N";

#[test]
fn a_secret_is_covered_and_its_surroundings_are_not() {
    let (github, openai) = (format!("ghp_{RANDOM}"), format!("sk-{RANDOM}"));
    for (shape, secret) in [
        ("git clone https://§@github.com/a/b", &*github),
        ("令牌§。", &github),
        (r"a\n§", &openai),
        ("https://host/v1/§", &openai),
        ("https://§@git.acme.io/a", RANDOM),
        ("postgres://admin:§@db/prod", "tr0ub@dor"),
        ("redis://:§@cache:6379", "sesame"),
        ("https://api.acme.io/v1?key=§&q=1", RANDOM),
        ("https://open.feishu.cn/open-apis/bot/v2/hook/§", RANDOM),
        (r#"{"apiKey": "§"}"#, RANDOM),
        ("MAPS_KEY = '§'", RANDOM),
        ("-H 'Authorization: Bearer §'", RANDOM),
        ("deploy --api-key § now", RANDOM),
        ("curl -u me:§ https://acme.io", "hunter2!"),
        ("DB_PASSWORD=§\nPORT=1", "hunter2"),
        ("my password is §.", "hunter2"),
        ("密码：§，谢谢", "hunter2"),
    ] {
        let stars = "*".repeat(secret.len());
        assert_eq!(covered(&shape.replace('§', secret)), shape.replace('§', &stars));
    }
}

#[test]
fn every_line_of_a_private_key_is_covered() {
    for gap in ["\n", "\r\n    ", r"\n", "\n+"] {
        let lines =
            ["-----BEGIN RSA PRIVATE KEY-----", &RANDOM.repeat(2), "Zq9w==", "-----END RSA"];
        let text = lines.join(gap);
        let shown = covered(&text);
        assert!(!shown.contains("k7Qp") && !shown.contains("Zq9w"), "{shown}");
        assert!(shown.starts_with(lines[0]) && shown.ends_with(lines[3]), "{shown}");
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "postgres://user:password@localhost/db and https://me:${TOKEN}@host",
        "ssh://git@github.com:22/a and http://localhost:3000?to=a@b.c",
        "password = getpass(), password: string, PASSWORD=$DB_PASS1, bypass: step12",
        "token = read_token_from_file_v2(); apiKey: process.env.OPENAI_API_KEY",
        "The password is required. API_KEY=your-key-1a2b3c4d5e6f",
        &format!("task-{RANDOM}, cache key: {RANDOM}, ghp_{}", "x".repeat(36)),
    ] {
        assert_eq!(covered(text), text);
    }
}

#[test]
fn a_likely_sample_is_weak_evidence() {
    let evidence = |text: &str| find(text)[0].evidence;
    assert_eq!(evidence(&format!("token: ghp_{RANDOM}")), Evidence::Format);
    assert_eq!(evidence(&format!("token: {RANDOM}")), Evidence::Name);
    assert_eq!(evidence(&format!("ghp_1234567{RANDOM}")), Evidence::Weak);
    assert_eq!(evidence("mysql://root:Tr0ub4dor@localhost"), Evidence::Weak);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn covering_keeps_every_position(
        text in "(://|@|:|=|密码|：|token|password|sk-|\n| |\"|é|[a-zA-Z0-9]{1,40}){0,24}"
    ) {
        let shown = covered(&text);
        prop_assert_eq!(shown.len(), text.len());
        prop_assert!(shown.bytes().zip(text.bytes()).all(|(new, old)| new == old || new == b'*'));
    }
}
