from django.contrib.auth.password_validation import validate_password
from rest_framework import serializers

from accounts.links import Issued
from accounts.models import NAME_LENGTH, AuditEntry, Token, User
from accounts.roles import Role


class PersonSerializer(serializers.ModelSerializer):
    username = serializers.CharField(read_only=True)
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices), allow_empty=False)
    status = serializers.CharField(read_only=True, help_text="active, invited or deactivated")

    class Meta:
        model = User
        fields = ["id", "username", "name", "roles", "is_active", "status", "last_login"]
        read_only_fields = ["last_login"]


class LinkSerializer(serializers.Serializer):
    url = serializers.SerializerMethodField(help_text="Pass this on. It works once, and is not shown again.")
    expires_at = serializers.DateTimeField(read_only=True)

    def get_url(self, link: Issued) -> str:
        return self.context["request"].build_absolute_uri(link.path)


class InvitationSerializer(PersonSerializer):
    username = serializers.CharField(max_length=NAME_LENGTH)
    link = LinkSerializer(read_only=True)

    class Meta:
        model = User
        fields = ["id", "username", "name", "roles", "link"]


class PasswordSerializer(serializers.Serializer):
    current = serializers.CharField(trim_whitespace=False, write_only=True)
    password = serializers.CharField(trim_whitespace=False, write_only=True, max_length=1000)

    def validate_current(self, current: str) -> str:
        if not self.context["request"].user.check_password(current):
            raise serializers.ValidationError("That is not your current password.")
        return current

    def validate_password(self, password: str) -> str:
        validate_password(password, self.context["request"].user)
        return password


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "used_at"]
        read_only_fields = ["created_at", "used_at"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(read_only=True, help_text="It is not shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class AuditEntrySerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username", allow_null=True, help_text="Null for the system.")

    class Meta:
        model = AuditEntry
        fields = ["id", "at", "user", "action", "subject", "subject_key", "details"]
