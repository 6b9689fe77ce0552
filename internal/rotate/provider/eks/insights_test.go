package eks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/nextminor/nextminor/internal/live"
)

func TestInsightsReadAsTheirSavedFormDoes(t *testing.T) {
	const described = `{"insight": {"name": "Deprecated APIs", "category": "UPGRADE_READINESS", "kubernetesVersion": "1.32", "recommendation": "Update.",
		"insightStatus": {"status": "ERROR", "reason": "In use."}, "categorySpecificSummary": {"deprecationDetails": [
		{"usage": "/apis/a/v1beta3/b", "replacedWith": "/apis/a/v1/b", "stopServingVersion": "1.32", "clientStats": [{"userAgent": "caller", "lastRequestTime": 1796040000}]}]}}}`
	mux := http.NewServeMux()
	pages := []string{`{"insights": [{"id": "fine", "insightStatus": {"status": "PASSING"}}], "nextToken": "more"}`, `{"insights": [{"id": "bad", "insightStatus": {"status": "ERROR"}}]}`}
	mux.HandleFunc("POST /clusters/prod/insights", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, pages[0])
		pages = pages[1:]
	})
	mux.HandleFunc("GET /clusters/prod/insights/bad", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, described) })
	server := httptest.NewServer(mux)
	defer server.Close()
	// A config made by hand looks up no credentials and no metadata.
	provider := New(aws.Config{Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", "")}, "prod")
	got, err := provider.Insights(t.Context())
	if want, _ := live.ParseInsights("saved.json", []byte(described)); err != nil || len(got) != 1 || got[0].Usages[0].Callers[0].Agent != "caller" || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
