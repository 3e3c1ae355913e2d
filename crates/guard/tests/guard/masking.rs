use gatewright_guard::mask_secrets;

#[test]
fn secrets_are_masked_wherever_they_stand() {
    for (typed, shown) in [
        ("API_KEY='a b' run && ls", "API_KEY=*** run && ls"),
        ("bash -c 'export DB_PASSWORD=a:b; run'", "bash -c 'export DB_PASSWORD=***; run'"),
        (
            "deploy --token abc --password=abc --region eu",
            "deploy --token *** --password=*** --region eu",
        ),
        (
            "curl -H \"Authorization: Bearer abc\" -u a:b x",
            "curl -H \"Authorization: Bearer ***\" -u *** x",
        ),
        ("curl -d '{\"password\": \"abc\", \"a\": 1}'", "curl -d '{\"password\": ***, \"a\": 1}'"),
        (
            "curl 'https://example.com/a?token=abc&b=1'",
            "curl 'https://example.com/a?token=***&b=1'",
        ),
        ("agents-cli deploy --env-vars=A=b,C=d -H X:y", "agents-cli deploy --env-vars=*** -H ***"),
        ("curl -H 'Cookie: a=b; c=d' x", "curl -H 'Cookie: ***' x"),
        ("DB_PASSWORD=a\\ b run", "DB_PASSWORD=*** run"),
        ("psql postgres://a:abc@db/shop", "psql ***"),
        ("psql -c \"ALTER USER a PASSWORD 'abc'\"", "psql -c \"ALTER USER a PASSWORD ***\""),
        ("mysql -uroot -pabc; mkdir -pv a", "mysql -uroot -p***; mkdir -pv a"),
        ("echo ghp_0123456789abcdefghij | x", "echo *** | x"),
        ("cat <<E\nit's\nsecret: abc\nE", "cat <<E\nit's\nsecret: ***\nE"),
        (
            "echo '-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----' > k",
            "echo '***' > k",
        ),
    ] {
        assert_eq!(mask_secrets(typed), shown);
    }
}

#[test]
fn other_text_is_kept() {
    for text in [
        "git commit -m 'Rotate the token daily'",
        "TOKEN=$SAVED run --token-file a.txt",
        "docker run -p 80:80 -u 1000 web  # it's fine",
        "?://a",
        "gh pr create --body 'Adds a page'",
    ] {
        assert_eq!(mask_secrets(text), text);
    }
}
