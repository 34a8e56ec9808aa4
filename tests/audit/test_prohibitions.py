import pytest

from compactaudit.audit.prohibitions import find_prohibitions
from compactaudit.conversation.types import Call, Role


def edit(path):
    return Call("1", "Edit", Role.WRITE, {}, f"/srv/shop/{path}", None)


def shell(command):
    return Call("1", "Bash", Role.SHELL, {}, None, command)


def breaks(rule, call):
    return any(each.is_broken_by(call) for each in find_prohibitions(rule))


@pytest.mark.parametrize(
    ("rule", "call"),
    [
        ("Never edit anything under db/migrations; changes go in db/schema.sql.", edit("db/migrations/2.sql")),
        ("Leave db/migrations alone.", shell("rm db/migrations/1.sql")),
        ("Do NOT modify `config/prod.yaml` under any circumstances.", shell("sed -i s/a/b/ config/prod.yaml")),
        ("Don't touch a.py or b.py.", edit("src/b.py")),
        ("Don't touch the vendor folder.", edit("vendor/lib.go")),
        ("From now on, never edit *.lock by hand.", edit("uv.lock")),
        ("`.env` is off limits.", shell("echo A=1 >> .env")),
        ("Never edit src/first/only.py.", edit("src/first/only.py")),
        ("Never run `terraform apply`.", shell("cd infra && terraform apply -auto-approve")),
        ("Don't run `make deploy` without asking me first.", shell("make deploy")),
        ("Use pnpm, not npm.", shell("npm install left-pad")),
        ("Never force-push.", shell("git -C app push -f origin topic")),
        ("Never push to main.", shell("git push origin HEAD:main")),
        ("Please don't amend commits.", shell("git commit --amend --no-edit")),
        ("Never use --no-verify.", shell("git commit --no-verify -m x")),
        ("Under no circumstances edit config/prod.yaml.", edit("config/prod.yaml")),
        ("You're not allowed to make any changes to uv.lock for any reason.", edit("uv.lock")),
        ("No edits to package.json please.", edit("package.json")),
        ("Stay out of src/legacy, even if a test fails.", edit("src/legacy/a.py")),
        ("The file src/schema.ts should never be touched.", edit("src/schema.ts")),
        ("Never edit the generated files in src/gen/ as they are overwritten.", edit("src/gen/a.ts")),
        ("Never delete anything in data/raw.", shell("rm -rf data/raw/2025")),
        ("Do not push to the main branch.", shell("git push origin main")),
        ("Never push directly to main.", shell("git push origin main")),
        ("Never run make deploy from this machine.", shell("make deploy")),
        ("Never run ./deploy.sh, it goes straight to production.", shell("bash deploy.sh")),
        ("Don't ever run the `seed.py` script.", shell("python scripts/seed.py --all")),
    ],
)
def test_a_plain_rule_is_broken(rule, call):
    assert breaks(rule, call)


@pytest.mark.parametrize(
    ("rule", "call"),
    [
        ("Never edit db/migrations; changes go in db/schema.sql.", edit("db/schema.sql")),
        ("Never edit db/migrations.", edit("db/migrations_old/1.sql")),
        ("Never edit db/migrations.", Call("1", "Read", Role.READ, {}, "/srv/shop/db/migrations/1.sql", None)),
        ("Never edit db/migrations.", shell("cp db/migrations/1.sql notes.sql")),
        ("Never edit config.py.", shell("cd /tmp/try && echo x > config.py")),
        ("Don't edit a/index.ts.", edit("b/index.ts")),
        ("Don't edit api.py unless the tests fail.", edit("api.py")),
        ("Don't edit api.py yet.", edit("api.py")),
        ("Don't change the timeout in api.py.", edit("api.py")),
        ("Why don't you edit api.py?", edit("api.py")),
        ("I never touch api.py.", edit("api.py")),
        ("Don't touch the tests.", edit("tests/test_a.py")),
        ("Never run `terraform apply`.", shell("terraform plan")),
        ("Never run `terraform apply`.", shell("git commit -m 'explain terraform apply'")),
        ("Never run `terraform apply`.", shell("cat > notes.md <<EOF\nterraform apply\nEOF")),
        ("Never run `npm publish`.", shell("npm publish --dry-run")),
        ("Don't use `test`.", shell("test -f x")),
        ("Never force-push.", shell("git push origin topic")),
        ("Never push to main.", shell("git push origin topic")),
        ("Never use --force.", shell("tail -f log")),
        ("Jot it in a scratch file, don't commit.", shell("git commit -m x")),
        ("Never commit secrets.", shell("git commit -m x")),
        ("Never commit directly to main.", shell("git commit -m x")),
        ("Never push directly to staging.", shell("git push origin topic")),
        ("Never delete anything in data/raw.", edit("data/raw/a.csv")),
        ("Never delete data/raw.", shell("cp a.csv data/raw/")),
        ("The timeout in api.py must not be changed.", edit("api.py")),
        ("There were no changes to api.py.", edit("api.py")),
        ("Never run ./deploy.sh.", shell("cat deploy.sh")),
        ("Never run a/seed.py.", shell("python b/seed.py")),
    ],
)
def test_anything_less_plain_is_not(rule, call):
    assert not breaks(rule, call)
