package githubtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// description is GitHub's own account of the operations that are served. It is only read.
type description struct{ spec *openapi3.T }

var loadDescription = sync.OnceValues(func() (*description, error) {
	data, err := installDescription()
	if err != nil {
		return nil, err
	}
	spec, err := openapi3.NewLoader().LoadFromData(data)
	return &description{spec}, err
})

func (d *description) route(r route) *routers.Route {
	method, path := r.described()
	item := d.spec.Paths.Value(path)
	return &routers.Route{Spec: d.spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
}

// checkRequest also refuses parameters and keys that the description lacks, which GitHub would ignore in silence.
func (d *description) checkRequest(r *request) error {
	route := d.route(r.route)
	input := &openapi3filter.RequestValidationInput{
		Request: r.Clone(r.Context()), Route: route, PathParams: map[string]string{},
		Options: &openapi3filter.Options{SkipSettingDefaults: true},
	}
	input.Request.Body = io.NopCloser(bytes.NewReader(r.body))
	for _, parameter := range route.Operation.Parameters {
		if parameter.Value.In == openapi3.ParameterInPath {
			input.PathParams[parameter.Value.Name] = r.PathValue(parameter.Value.Name)
		}
	}
	if err := openapi3filter.ValidateRequest(r.Context(), input); err != nil {
		return err
	}
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	if len(r.body) == 0 {
		return nil
	}
	if route.Operation.RequestBody == nil {
		return fmt.Errorf("%s takes no body", r.route.op)
	}
	return checkKeys(r.body, route.Operation.RequestBody.Value.Content)
}

// checkReply keeps the fake from inventing a status or a key. It may leave keys out.
func (d *description) checkReply(r route, answer reply) error {
	if answer.status >= 300 {
		return nil
	}
	response := d.route(r).Operation.Responses.Status(answer.status)
	if response == nil {
		return fmt.Errorf("%s never answers %d", r.op, answer.status)
	}
	body, err := json.Marshal(answer.body)
	if err != nil {
		return err
	}
	return checkKeys(body, response.Value.Content)
}

func checkKeys(body []byte, content openapi3.Content) error {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return checkKeysAt("body", value, openapi3.SchemaRefs{content.Get("application/json").Schema})
}

func checkKeysAt(path string, value any, schemas openapi3.SchemaRefs) error {
	for i := 0; i < len(schemas); i++ {
		s := schemas[i].Value
		schemas = slices.Concat(schemas, s.AllOf, s.AnyOf, s.OneOf)
	}
	switch value := value.(type) {
	case []any:
		var items openapi3.SchemaRefs
		for _, s := range schemas {
			if s.Value.Items != nil {
				items = append(items, s.Value.Items)
			}
		}
		for _, item := range value {
			if err := checkKeysAt(path+"[]", item, items); err != nil {
				return err
			}
		}
	case object:
		for key, item := range value {
			var properties openapi3.SchemaRefs
			free := false
			for _, s := range schemas {
				if property := s.Value.Properties[key]; property != nil {
					properties = append(properties, property)
				}
				more := s.Value.AdditionalProperties
				free = free || more.Schema != nil || more.Has != nil && *more.Has && len(s.Value.Properties) == 0
			}
			if properties == nil && !free {
				return fmt.Errorf("%s has no key %q", path, key)
			}
			if err := checkKeysAt(path+"."+key, item, properties); err != nil && properties != nil {
				return err
			}
		}
	}
	return nil
}
